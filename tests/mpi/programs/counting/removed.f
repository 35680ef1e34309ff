C     MPI-1 as old codes have it: routines that the standard has since
C     removed, scalars and elements for arrays, buffers of another type,
C     and an operation of their own that calls MPI. Two ranks.
      PROGRAM OLD
      INCLUDE 'mpif.h'
      EXTERNAL ADD
      INTEGER ISTAT(MPI_STATUS_SIZE), IBUF(20), IOUT(20)
      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD, ME, IERR)
      CALL MPI_TYPE_EXTENT(MPI_INTEGER, IEXT, IERR)
      IF (IEXT .NE. 4) STOP 1
      CALL MPI_TYPE_HVECTOR(3, 1, 2*IEXT, MPI_INTEGER, ITYPE, IERR)
      CALL MPI_TYPE_COMMIT(ITYPE, IERR)
      CALL MPI_IRECV(IBUF, 2, ITYPE, 1-ME, 0, MPI_COMM_WORLD, IREQ, IE)
      CALL MPI_SEND(IOUT, 1, ITYPE, 1-ME, 0, MPI_COMM_WORLD, IERR)
      CALL MPI_WAITALL(1, IREQ, ISTAT, IERR)
      IF (ISTAT(MPI_SOURCE) .NE. 1-ME) STOP 2
      CALL MPI_ATTR_GET(MPI_COMM_WORLD, MPI_TAG_UB, IUB, IFLAG, IERR)
      IF (IUB .LT. 32767) STOP 3
      IF (ME .EQ. 0) CALL MPI_SSEND(IOUT(3), 5, MPI_INTEGER, 1, 1,
     &                              MPI_COMM_WORLD, IERR)
      IF (ME .EQ. 1) CALL MPI_RECV(IBUF(7), 5, MPI_INTEGER, 0, 1,
     &                             MPI_COMM_WORLD, ISTAT, IERR)
      CALL MPI_BCAST(IBUF, 3, MPI_REAL8, 0, MPI_COMM_WORLD, IERR)
      CALL MPI_OP_CREATE(ADD, .TRUE., IOP, IERR)
      CALL MPI_ALLREDUCE(ME+1, ISUM, 1, MPI_INTEGER, IOP,
     &                   MPI_COMM_WORLD, IERR)
      IF (ISUM .NE. 3) STOP 4
      CALL MPI_FINALIZE(IERR)
      STOP
      END
C
      SUBROUTINE ADD(IN, INOUT, N, ITYPE)
      CALL MPI_TYPE_SIZE(ITYPE, ISIZE, IERR)
      IF (ISIZE .NE. 4 .OR. N .NE. 1) STOP 5
      INOUT = INOUT + IN
      END
