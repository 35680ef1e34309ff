! What the worker passes to a timed loop: the struct of loop.h.
module loop
  use, intrinsic :: iso_c_binding, only: c_int, c_ptr
  implicit none
  type, bind(c) :: batch
    type(c_ptr) :: buffer
    integer(c_int) :: passes, bytes, rank
  end type
end module
