! Four threads sleep at once in one region, inside another that only the first thread opened.
program openmp
  use, intrinsic :: iso_fortran_env, only: int64
  use mpi
  use mpitap
  implicit none
  integer :: provided, ierr
  integer(int64) :: start, finish, rate

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, ierr)
  call system_clock(start, rate)
  call mpitap_start('step')
  !$omp parallel num_threads(4)
  call mpitap_start('kernel')
  call sleep_a_tenth()
  call mpitap_stop('kernel')
  !$omp end parallel
  call mpitap_stop('step')
  call system_clock(finish)
  print *, 'around', dble(finish - start) / rate
  call MPI_Finalize(ierr)

contains

  subroutine sleep_a_tenth()
    interface
      subroutine usleep(microseconds) bind(c)
        integer, value, intent(in) :: microseconds
      end subroutine
    end interface

    call usleep(100000)
  end subroutine

end program
