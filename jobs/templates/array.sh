#!/bin/bash
# Made by `lissom submit`: a job array. Each task gets the resources below and computes one share
# of the cases, and whichever finds everything done writes the index.
#SBATCH --job-name=@name@
#SBATCH --array=0-@last_part@
#SBATCH --partition=@partition@
#SBATCH --account=@account@
#SBATCH --nodes=@nodes@
#SBATCH --ntasks-per-node=@ranks_per_node@
#SBATCH --cpus-per-task=@threads_per_rank@
#SBATCH --gpus-per-node=@gpus_per_node@
#SBATCH --time=@time@
#SBATCH --output=@folder@/slurm-%A_%a.log
@common@

# One task's SLURM_JOB_ID is also the array's, and would requeue all of them.
job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
run_and_requeue @command@ --part "$SLURM_ARRAY_TASK_ID/@parts@"
