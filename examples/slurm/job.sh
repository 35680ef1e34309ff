#!/bin/sh
# Profiles a program under Slurm:  sbatch job.sh ./model ARGUMENTS...
# The summary goes to the job's output, and the run to ./profiles.
#SBATCH --ntasks=2
#SBATCH --time=10

# With exec, Slurm's SIGTERM at the time limit does not end the script under mpitap's feet, so it
# can print where the ranks were. Add --mpi=pmi2 or --mpi=pmix to srun unless your site sets it.
exec mpitap run --output profiles --hang-after 300 srun "$@"
