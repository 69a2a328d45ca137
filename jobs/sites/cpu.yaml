# Nodes of 64 cores, with Open MPI started through PMIx. Change the names to your cluster's.
partition: cpu
account: my-project
nodes: 4
ranks_per_node: 8
threads_per_rank: 8
time: "12:00:00"
modules: [gcc/12, openmpi/4.1, hdf5]
launcher: [srun, --mpi=pmix]
sbatch: [--exclusive, --mem=0]
