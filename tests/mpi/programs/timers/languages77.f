C     The Fortran 77 part of languages.f90.
      SUBROUTINE OLD_STYLE
      IMPLICIT NONE
      INCLUDE 'mpitapf.h'
      INTEGER*4 ID
      REAL*8 SECS
      CHARACTER*20 NAME
      NAME = 'f77'
      CALL MPITAP_START(NAME)
      CALL MPITAP_TIMER('f77 handle', 1, ID)
      CALL MPITAP_START_ID(ID)
      CALL SCOPES_IN_CXX
      CALL MPITAP_STOP_ID(ID)
      CALL MPITAP_ELAPSED(ID, SECS)
      PRINT *, 'f77', SECS
      CALL MPITAP_STOP('f77'//CHAR(0))
      CALL MPITAP_MARK('from f77')
      END
