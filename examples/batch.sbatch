#!/usr/bin/env bash
# A batch on a Slurm cluster, with one rank for each GPU:
#
#     sbatch batch.sbatch plate/ -o results --calibrate-once
#
# The arguments go to `fpmkit batch`. If the job is killed or runs out of time, submit it again: finished stacks are kept.
#
#SBATCH --job-name=fpmkit
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

# `srun --mpi=list` shows what your site has. The other ranks take over from one that dies, so they are left running.
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=0 --wait=0 fpmkit batch "$@"
