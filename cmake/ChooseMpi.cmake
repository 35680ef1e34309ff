# Steers FindMPI to one MPI. Left alone, it looks for each language's wrapper and the launcher
# separately, and mixes two MPIs where both are installed.

# The first of MPI's programs that the user named, as an absolute path; or "".
function(mpitap_named_mpi_program result)
  foreach(variable MPI_C_COMPILER MPI_Fortran_COMPILER MPI_CXX_COMPILER CMAKE_C_COMPILER
                   MPIEXEC_EXECUTABLE)
    if("${${variable}}" MATCHES "(^|/)mpi(cc|cxx|c\\+\\+|f77|f90|fort|exec|run)(\\.[a-z]+)?$")
      get_filename_component(path "${${variable}}" PROGRAM)
      set(${result} "${path}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

# Debian's MPICH, if nothing points to an MPI other than the system's; or "".
function(mpitap_default_mpi_program result)
  set(${result} "" PARENT_SCOPE)
  foreach(variable MPI_C_COMPILER MPI_Fortran_COMPILER MPI_CXX_COMPILER MPI_ROOT ENV{MPI_ROOT}
                   ENV{MPI_HOME} ENV{I_MPI_ROOT})
    if(DEFINED ${variable})
      return()
    endif()
  endforeach()
  find_program(mpitap_first_mpicc mpicc)
  if(mpitap_first_mpicc MATCHES "^(/usr)?/bin/mpicc$" AND EXISTS /usr/bin/mpicc.mpich)
    set(${result} /usr/bin/mpicc.mpich PARENT_SCOPE)
    get_filename_component(plain /usr/bin/mpicc REALPATH)
    get_filename_component(mpich /usr/bin/mpicc.mpich REALPATH)
    if(NOT plain STREQUAL mpich)
      message(STATUS "mpitap: building for MPICH, although plain mpicc is another MPI's; for "
                     "programs built with that, configure a new directory with -DMPI_C_COMPILER=mpicc")
    endif()
  endif()
  unset(mpitap_first_mpicc CACHE)
endfunction()

if(NOT DEFINED MPI_HOME AND NOT DEFINED MPI_EXECUTABLE_SUFFIX)
  mpitap_named_mpi_program(chosen)
  # Inside another project, the MPI has to be the one that that project would find.
  if(NOT chosen AND PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    mpitap_default_mpi_program(chosen)
  endif()
  if(chosen MATCHES "^(.*)/bin/[^./]+(\\.(mpich|openmpi))?$")
    set(MPI_HOME "${CMAKE_MATCH_1}/")
    set(MPI_EXECUTABLE_SUFFIX "${CMAKE_MATCH_2}")
  endif()
endif()
