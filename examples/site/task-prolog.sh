#!/bin/sh
# Loads mpitap into every task and job script under Slurm. Set these two lines, and name this file
# as TaskProlog in slurm.conf. Slurm applies the "export" lines that it prints.
front=/opt/mpitap/lib/libmpitap-front.so
runs=/scratch/mpitap

# A node that lacks the file must not give every process the loader's complaint.
[ -r "$front" ] || exit 0
case $LD_PRELOAD in
  *libmpitap*) ;;
  *) echo "export LD_PRELOAD=$front${LD_PRELOAD:+:$LD_PRELOAD}" ;;
esac
[ -n "$MPITAP_OUTPUT" ] || echo "export MPITAP_OUTPUT=$runs/$SLURM_JOB_USER"
