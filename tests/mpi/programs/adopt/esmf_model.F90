! A model with ESMF's regions, and no word of mpitap.
program model
  use esmf
  implicit none
  type(ESMF_VM) :: vm
  integer :: step

  call ESMF_Initialize(vm=vm)
  do step = 1, 5
    call ESMF_TraceRegionEnter('step')
    call ESMF_TraceRegionEnter('exchange')
    call ESMF_VMBarrier(vm)
    call ESMF_TraceRegionExit('exchange')
    call ESMF_TraceRegionExit('step')
  end do
  call ESMF_Finalize()
end program
