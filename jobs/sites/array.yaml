# For `--array N`: small, short tasks, which fit the gaps between other jobs.
threads_per_rank: 4
time: "00:30:00"
max_requeues: 100
sbatch: [--mem-per-cpu=1G]
