#!/bin/bash
# Measures RCCL between nodes: sbatch examples/collectives.sbatch
#SBATCH --job-name=knowngood
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=00:30:00

# One task for each GPU, and every task sees all GPUs of its node: --gpus-per-task would cut the links between them.
# Rank 0 keeps the one run. The others print nothing.
srun --gpu-bind=none knowngood run collectives --fail-on fail,error

# The nodes may have no network. Upload this file from a machine that has.
knowngood bundle --out "$SLURM_SUBMIT_DIR"
