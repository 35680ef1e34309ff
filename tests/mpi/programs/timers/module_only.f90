! Uses nothing but the module, so that it links however the compiler spells names.
program module_only
  use mpitap
  implicit none

  call mpitap_start('outer')
  call mpitap_start_id(mpitap_timer('inner', 1))
  call mpitap_stop('inner')
  call mpitap_stop('outer')
end program
