C     Default kinds only, for compilers' flags to change. With -DMODULE
C     it uses the module, else the Fortran 77 routines, which
C     -DINTERFACES declares. A simulated day passes.
C     kinds.c makes the calls that need MPI's own kinds.
      PROGRAM KINDS
#ifdef MODULE
      USE MPITAP
      IMPLICIT NONE
      REAL SECS, DAY
#else
      IMPLICIT NONE
#ifdef INTERFACES
      INCLUDE 'mpitapf.h'
#endif
      REAL*8 SECS, DAY
#endif
      INTEGER ID, IDFINE
      CALL START_MPI
#ifdef MODULE
      ID = MPITAP_TIMER('kept', 2)
      IDFINE = MPITAP_TIMER('too fine', 3)
#else
      CALL MPITAP_TIMER('kept', 2, ID)
      CALL MPITAP_TIMER('too fine', 3, IDFINE)
#endif
      DAY = 86400
      CALL MPITAP_MODEL_TIME(DAY)
      CALL MPITAP_START_ID(ID)
      CALL MPITAP_START_ID(IDFINE)
      CALL MPI_PCONTROL(1, 'named'//CHAR(0))
      CALL NAP_AND_BARRIER
      CALL MPI_PCONTROL(-1, 'named'//CHAR(0))
      CALL MPITAP_STOP_ID(IDFINE)
      CALL MPITAP_STOP_ID(ID)
      CALL MPITAP_MODEL_TIME(2 * DAY)
#ifdef MODULE
      SECS = MPITAP_ELAPSED(ID)
#else
      CALL MPITAP_ELAPSED(ID, SECS)
#endif
      PRINT *, 'elapsed', SECS
      CALL MPI_PCONTROL(0)
      CALL NAP_AND_BARRIER
      CALL MPI_PCONTROL(1)
      CALL END_MPI
      END
