#!/bin/bash
# Made by `lissom submit`: one MPI run on the GPUs of one or more nodes. Every rank sees all the
# GPUs of its node, and takes one of its own.
#SBATCH --job-name=@name@
#SBATCH --partition=@partition@
#SBATCH --account=@account@
#SBATCH --nodes=@nodes@
#SBATCH --ntasks-per-node=@ranks_per_node@
#SBATCH --cpus-per-task=@threads_per_rank@
#SBATCH --gpus-per-node=@gpus_per_node@
#SBATCH --time=@time@
#SBATCH --output=@folder@/slurm-%j.log
@common@

job=$SLURM_JOB_ID
run_and_requeue @command@
