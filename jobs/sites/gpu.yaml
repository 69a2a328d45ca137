# The same cluster's nodes with four GPUs, and a rank for each.
extends: cpu.yaml
partition: gpu
nodes: 2
ranks_per_node: 4
gpus_per_node: 4
time: "04:00:00"
modules: [gcc/12, openmpi/4.1, hdf5, cuda/13.0]
