! The loops of calls.c, through `use mpi`, or through `use mpi_f08` if F08 is defined. These
! take their statuses, as most Fortran codes do, where the C loops ignore them.
#ifdef F08
#define REQUEST type(MPI_Request)
#define STATUS(name) type(MPI_Status) :: name
#define STATUSES(name, count) type(MPI_Status) :: name(count)
#else
#define REQUEST integer
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define STATUSES(name, count) integer :: name(MPI_STATUS_SIZE, count)
#endif

module calls
  use, intrinsic :: iso_c_binding, only: c_f_pointer
  use loop
#ifdef F08
  use mpi_f08
#else
  use mpi
#endif
  implicit none
contains

  subroutine loop_send(order) bind(c)
    type(batch), intent(in) :: order
    double precision :: sent
    integer :: pass, error
    sent = 1
    do pass = 1, order%passes
      call MPI_Send(sent, 1, MPI_DOUBLE_PRECISION, MPI_PROC_NULL, 0, MPI_COMM_WORLD, error)
    end do
  end subroutine

  subroutine loop_rank(order) bind(c)
    type(batch), intent(in) :: order
    integer :: pass, rank, error
    do pass = 1, order%passes
      call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    end do
  end subroutine

  subroutine loop_exchange(order) bind(c)
    type(batch), intent(in) :: order
    double precision, asynchronous :: sent, got
    REQUEST :: pair(2)
    STATUSES(statuses, 2)
    integer :: pass, error
    sent = 1
    do pass = 1, order%passes
      call MPI_Irecv(got, 1, MPI_DOUBLE_PRECISION, order%rank, 0, MPI_COMM_WORLD, pair(1), error)
      call MPI_Isend(sent, 1, MPI_DOUBLE_PRECISION, order%rank, 0, MPI_COMM_WORLD, pair(2), error)
      call MPI_Waitall(2, pair, statuses, error)
    end do
  end subroutine

  subroutine loop_test(order) bind(c)
    type(batch), intent(in) :: order
    double precision, asynchronous :: sent, got
    REQUEST :: pending
    STATUS(status)
    logical :: done
    integer :: pass, error
    sent = 1
    call MPI_Irecv(got, 1, MPI_DOUBLE_PRECISION, order%rank, 0, MPI_COMM_WORLD, pending, error)
    do pass = 1, order%passes
      call MPI_Test(pending, done, status, error)
    end do
    call MPI_Send(sent, 1, MPI_DOUBLE_PRECISION, order%rank, 0, MPI_COMM_WORLD, error)
    call MPI_Wait(pending, status, error)
  end subroutine

  subroutine loop_iprobe(order) bind(c)
    type(batch), intent(in) :: order
    STATUS(status)
    logical :: found
    integer :: pass, error
    do pass = 1, order%passes
      call MPI_Iprobe(order%rank, 0, MPI_COMM_WORLD, found, status, error)
    end do
  end subroutine

  subroutine loop_pingpong(order) bind(c)
    type(batch), intent(in) :: order
    double precision, pointer :: first
    STATUS(status)
    integer :: pass, other, error
    call c_f_pointer(order%buffer, first)
    other = 1 - order%rank
    do pass = 1, order%passes
      if (other == 1) call MPI_Send(first, order%bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, error)
      call MPI_Recv(first, order%bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, status, error)
      if (other == 0) call MPI_Send(first, order%bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, error)
    end do
  end subroutine

  subroutine loop_allreduce(order) bind(c)
    type(batch), intent(in) :: order
    double precision :: one, total
    integer :: pass, error
    one = 1
    do pass = 1, order%passes
      call MPI_Allreduce(one, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
    end do
  end subroutine
end module
