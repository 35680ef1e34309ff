# find_package(mpitap) gives the targets mpitap::mpitap and mpitap::mpitap_static, and
# mpitap_EXECUTABLE if the command is installed.
#
# A prefix may hold builds for several MPIs. Call find_package(MPI) first, and the build for that
# MPI is taken. Otherwise it is the default build, or the one that mpitap_MPI names by the soname of
# its MPI's C library.
if(TARGET mpitap::mpitap)
  return()
endif()

# The file names, such as libmpi.so.40.30.4, of the MPI libraries that the project links.
function(_mpitap_project_mpi_libraries result)
  set(names "")
  foreach(language C CXX Fortran)
    set(paths ${MPI_${language}_LIBRARIES})
    # Where the compiler is MPI's wrapper, FindMPI lists no libraries.
    foreach(library IN LISTS CMAKE_${language}_IMPLICIT_LINK_LIBRARIES)
      foreach(directory IN LISTS CMAKE_${language}_IMPLICIT_LINK_DIRECTORIES)
        if(library MATCHES "^mpi" AND EXISTS "${directory}/lib${library}.so")
          list(APPEND paths "${directory}/lib${library}.so")
          break()
        endif()
      endforeach()
    endforeach()
    foreach(path IN LISTS paths)
      get_filename_component(path "${path}" REALPATH)
      if(path MATCHES "/(libmpi[^/]*\\.so\\.[0-9.]+)$")
        list(APPEND names "${CMAKE_MATCH_1}")
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Sets `result` to the directory of the build to use; or to "", with the reason.
function(_mpitap_choose_build prefix result)
  _mpitap_project_mpi_libraries(wanted)
  if(mpitap_MPI)
    set(wanted "${mpitap_MPI}")
  elseif(NOT wanted)
    get_filename_component(default "${prefix}/lib/libmpitap.so" REALPATH)
    string(REGEX REPLACE "^.*/([^/]+)/[^/]+$" "\\1" wanted "${default}")
  endif()
  file(GLOB builds RELATIVE "${prefix}/lib/mpitap" "${prefix}/lib/mpitap/*")
  foreach(build IN LISTS builds)
    string(FIND ";${wanted}." ";${build}." position)
    if(position GREATER -1)
      set(${result} "${prefix}/lib/mpitap/${build}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  list(JOIN wanted ", " wanted)
  list(JOIN builds ", " builds)
  set(${result} "" PARENT_SCOPE)
  set(mpitap_NOT_FOUND_MESSAGE "This project's MPI is ${wanted}, but ${prefix} has mpitap only for \
${builds}. Build mpitap with the project's MPI, and install it in the same prefix." PARENT_SCOPE)
endfunction()

function(_mpitap_add_targets prefix build)
  # The front picks the build as the program runs. A libmpitap.so.0 might be another MPI's by then.
  set(shared "${prefix}/lib/libmpitap-front.so")
  if(NOT EXISTS "${shared}")
    set(shared "${build}/libmpitap.so.0")
  endif()
  get_filename_component(soname "${shared}" NAME)
  add_library(mpitap::mpitap SHARED IMPORTED)
  add_library(mpitap::mpitap_static STATIC IMPORTED)
  set_target_properties(mpitap::mpitap mpitap::mpitap_static PROPERTIES
                        INTERFACE_INCLUDE_DIRECTORIES "${build};${prefix}/include")
  # As a link option the library comes before MPI's, in whichever order the project names them.
  # There, and for another PMPI tool behind it, --as-needed would drop it.
  set_target_properties(mpitap::mpitap PROPERTIES
                        IMPORTED_LOCATION "${shared}" IMPORTED_SONAME "${soname}"
                        INTERFACE_LINK_OPTIONS "LINKER:--no-as-needed;${shared}")
  set_target_properties(mpitap::mpitap_static PROPERTIES
                        IMPORTED_LOCATION "${build}/libmpitap.a"
                        INTERFACE_LINK_OPTIONS "LINKER:--undefined=mpitap_cxx_layer,--undefined=MPI_Init"
                        INTERFACE_LINK_LIBRARIES "-pthread;${CMAKE_DL_LIBS}")
endfunction()

get_filename_component(_mpitap_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_mpitap_prefix "${_mpitap_prefix}/../../.." ABSOLUTE)
_mpitap_choose_build("${_mpitap_prefix}" _mpitap_build)
if(_mpitap_build)
  _mpitap_add_targets("${_mpitap_prefix}" "${_mpitap_build}")
else()
  set(mpitap_FOUND FALSE)
endif()
if(EXISTS "${_mpitap_prefix}/bin/mpitap")
  set(mpitap_EXECUTABLE "${_mpitap_prefix}/bin/mpitap")
endif()
unset(_mpitap_prefix)
unset(_mpitap_build)
