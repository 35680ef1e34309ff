C     Old codes pass one scratch variable as an argument and as IERROR.
      PROGRAM ONEVAR
      IMPLICIT NONE
      INCLUDE 'mpif.h'
      INTEGER I, RANK, ROUND, VALUES(5)
      CALL MPI_INIT(I)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD, RANK, I)
      VALUES = 0
      DO ROUND = 1, 3
        I = 5
        IF (RANK .EQ. 0) THEN
          CALL MPI_SEND(VALUES, I, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, I)
        ELSE
          CALL MPI_RECV(VALUES, 5, MPI_INTEGER, 0, 0, MPI_COMM_WORLD,
     &                  MPI_STATUS_IGNORE, I)
        END IF
      END DO
      CALL MPI_FINALIZE(I)
      END
