# A cluster whose MPI cannot be started by srun, and whose libraries come from Spack.
nodes: 2
ranks_per_node: 16
time: "1-00:00:00"
launcher: [mpirun]
setup:
  - source ~/spack/share/spack/setup-env.sh
  - spack load openmpi hdf5 || exit 1
