#!/bin/bash
# Made by `lissom submit`: one MPI run on the CPUs of one or more nodes.
#SBATCH --job-name=@name@
#SBATCH --partition=@partition@
#SBATCH --account=@account@
#SBATCH --nodes=@nodes@
#SBATCH --ntasks-per-node=@ranks_per_node@
#SBATCH --cpus-per-task=@threads_per_rank@
#SBATCH --time=@time@
#SBATCH --output=@folder@/slurm-%j.log
@common@

job=$SLURM_JOB_ID
run_and_requeue @command@
