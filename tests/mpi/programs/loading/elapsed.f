! Prints what mpitap_elapsed leaves in a variable that held -1.
      program elapsed
      implicit none
      integer timer
      double precision seconds
      seconds = -1
      call mpitap_timer('step', 1, timer)
      call mpitap_elapsed(timer, seconds)
      print *, seconds
      end
