# Builds the recorder for the MPI that is found: shared (target mpitap), static (mpitap_static), and
# for the front to load (mpitap_recorder).
# A binding that the compilers or the MPI lack is left out, with a message.
include(CheckLanguage)

foreach(language IN ITEMS CXX Fortran)
  check_language(${language})
  if(CMAKE_${language}_COMPILER)
    enable_language(${language})
    list(APPEND mpi_languages ${language})
  endif()
endforeach()
# With REQUIRED, FindMPI fails for a missing optional component too.
find_package(MPI COMPONENTS C OPTIONAL_COMPONENTS ${mpi_languages})
if(NOT MPI_C_FOUND)
  message(FATAL_ERROR "mpitap found no MPI for C; set MPI_C_COMPILER to the MPI's mpicc, or build "
    "only the command with -DMPITAP_RECORDER=OFF")
endif()
find_package(Python3 3.6 REQUIRED COMPONENTS Interpreter)

# Sets `result` to a language's libraries that are MPI's own, rather than ones that it needs.
function(mpitap_own_libraries result language)
  set(libraries ${MPI_${language}_LIBRARIES})
  # Where the compiler is MPI's wrapper, FindMPI lists none.
  if(NOT libraries)
    foreach(name IN LISTS CMAKE_${language}_IMPLICIT_LINK_LIBRARIES)
      find_library(mpitap_library ${name} PATHS ${CMAKE_${language}_IMPLICIT_LINK_DIRECTORIES}
                   NO_DEFAULT_PATH)
      list(APPEND libraries "${mpitap_library}")
      unset(mpitap_library CACHE)
    endforeach()
  endif()
  list(FILTER libraries INCLUDE REGEX "/lib[^/]*mpi[^/]*$")
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

mpitap_own_libraries(mpi_c_libraries C)
if(NOT mpi_c_libraries)
  message(FATAL_ERROR "mpitap reads the symbols of MPI's libraries, but none was found; "
    "set MPI_C_COMPILER to the MPI's mpicc, and CMAKE_C_COMPILER to a plain compiler")
endif()
list(GET mpi_c_libraries 0 mpi_library)
execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${mpi_library}" OUTPUT_VARIABLE headers)
if(headers MATCHES "SONAME +([^\n]+)")
  set(MPITAP_MPI_SONAME "${CMAKE_MATCH_1}")
else()
  get_filename_component(MPITAP_MPI_SONAME "${mpi_library}" NAME)
endif()

set(layers c)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/mpi/*.c core/plugins/*.c c/*.c)
list(APPEND sources fortran/timers.c)

# Where the MPI has no Fortran, FindMPI goes on to another MPI's.
if(MPI_Fortran_FOUND)
  mpitap_own_libraries(mpi_fortran_libraries Fortran)
  if(NOT mpi_library IN_LIST mpi_fortran_libraries)
    set(mpi_fortran_libraries "")
  endif()
endif()
if(mpi_fortran_libraries)
  list(APPEND layers mpif f08)
  file(GLOB fortran_sources CONFIGURE_DEPENDS fortran/*.c)
  list(APPEND sources ${fortran_sources})
else()
  message(STATUS "mpitap: Fortran calls will not be wrapped; "
    "that needs a Fortran compiler (Debian: gfortran) and an MPI that was built for it")
endif()

if(MPI_CXX_FOUND AND MPI_MPICXX_FOUND)
  list(APPEND sources cxx/binding.c cxx/methods.c)
else()
  message(STATUS "mpitap: this MPI has no MPI:: bindings for C++, so their layer is left out")
endif()
list(REMOVE_DUPLICATES sources)

set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
foreach(part IN ITEMS wrappers general full plain paused streak)
  list(TRANSFORM layers REPLACE ".+" "${generated}/\\0_${part}.c" OUTPUT_VARIABLE files)
  list(APPEND wrappers ${files})
endforeach()
list(TRANSFORM layers REPLACE ".+" "${generated}/\\0_pmpi.c" OUTPUT_VARIABLE pmpi_tables)
list(TRANSFORM layers REPLACE ".+" "${generated}/\\0_piggyback.c" OUTPUT_VARIABLE piggyback_tables)
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
list(TRANSFORM MPI_C_COMPILE_DEFINITIONS PREPEND -D OUTPUT_VARIABLE mpi_definitions)
file(GLOB generator CONFIGURE_DEPENDS cmake/generator/*.py cmake/generator/*.txt)
add_custom_command(
  OUTPUT ${wrappers} ${pmpi_tables} ${piggyback_tables} "${generated}/function_table.c"
  COMMAND "${CMAKE_C_COMPILER}" -E ${mpi_flags} ${mpi_definitions} -x c
          "${PROJECT_SOURCE_DIR}/core/mpi/abi/headers.h" -o "${generated}/mpi.i"
  COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/cmake/generator/generate.py"
          --header "${generated}/mpi.i" --nm "${CMAKE_NM}" --output "${generated}"
          --c-libraries ${mpi_c_libraries} --fortran-libraries ${mpi_fortran_libraries}
  DEPENDS ${generator} core/mpi/abi/headers.h ${mpi_c_libraries} ${mpi_fortran_libraries}
  COMMENT "Generating the wrappers for ${MPITAP_MPI_SONAME}"
  VERBATIM)

add_library(mpitap_layers OBJECT ${wrappers} ${piggyback_tables} "${generated}/function_table.c" ${sources})
target_link_libraries(mpitap_layers PRIVATE MPI::MPI_C)
target_compile_definitions(mpitap_layers PRIVATE MPITAP_MPI_SONAME="${MPITAP_MPI_SONAME}")
# With -fexceptions, a wrapper closes its call when an error handler throws through it.
target_compile_options(mpitap_layers PRIVATE -fexceptions -Wno-deprecated-declarations)
mpitap_hot_target(mpitap_layers)
# Line numbers only: tracking variables through so many wrappers doubles the time to build them.
set_source_files_properties(${wrappers} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:RelWithDebInfo>:-g1>)

set(objects $<TARGET_OBJECTS:mpitap_layers> $<TARGET_OBJECTS:mpitap_core>)
add_library(mpitap SHARED ${pmpi_tables} ${objects} core/dynamic/dlclose.c)
add_library(mpitap_recorder SHARED ${pmpi_tables} ${objects} core/dynamic/behind_front.c
  core/adopt/preloaded.c)
add_library(mpitap_static STATIC ${pmpi_tables} ${objects})
include(Adopt)
target_compile_definitions(mpitap_static PRIVATE MPITAP_STATIC)
foreach(target IN ITEMS mpitap_layers mpitap mpitap_recorder mpitap_static)
  mpitap_source_target(${target})
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
endforeach()
add_dependencies(mpitap mpitap_layers)
add_dependencies(mpitap_recorder mpitap_layers)
add_dependencies(mpitap_static mpitap_layers mpitap_adopt)
set_target_properties(mpitap PROPERTIES SOVERSION 0)
set_target_properties(mpitap_static PROPERTIES OUTPUT_NAME mpitap
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_custom_command(TARGET mpitap_static POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DARCHIVE=$<TARGET_FILE:mpitap_static>" "-DNM=${CMAKE_NM}"
          "-DOBJCOPY=${CMAKE_OBJCOPY}" -P "${CMAKE_CURRENT_LIST_DIR}/PrefixInternals.cmake")

# The library needs MPI's Fortran libraries although it names none of their symbols: the wrappers
# look those up at run time. It has a thread and handlers of its own, so it is never unloaded.
set(mpi_libraries ${mpi_fortran_libraries} ${mpi_c_libraries})
list(REMOVE_DUPLICATES mpi_libraries)
target_link_libraries(mpitap PRIVATE
  -Wl,--push-state,--no-as-needed ${mpi_libraries} -Wl,--pop-state Threads::Threads ${CMAKE_DL_LIBS})
set(exports "LINKER:--version-script=${PROJECT_SOURCE_DIR}/core/dynamic/exports.map")
target_link_options(mpitap PRIVATE LINKER:-z,nodelete "${exports}")

# What the front loads; core/front/recorders.c says why these are two files. The recorder's calls of
# its own functions stay inside it.
set_target_properties(mpitap_recorder PROPERTIES OUTPUT_NAME mpitap-recorder)
target_link_libraries(mpitap_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(mpitap_recorder PRIVATE LINKER:-z,nodelete,-Bsymbolic-functions "${exports}")
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/binder.c" CONTENT "typedef int empty;\n")
add_library(mpitap_binder MODULE "${PROJECT_BINARY_DIR}/binder.c")
target_link_libraries(mpitap_binder PRIVATE
  -Wl,--push-state,--no-as-needed mpitap_recorder ${mpi_library} -Wl,--pop-state)
set_target_properties(mpitap_binder PROPERTIES OUTPUT_NAME mpitap-binder INSTALL_RPATH "$ORIGIN")

# The build tree has the shape of an install.
file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/mpitap")
file(CREATE_LINK .. "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/mpitap/${MPITAP_MPI_SONAME}" SYMBOLIC)

file(GLOB public_files CONFIGURE_DEPENDS
  core/api/mpitap.h core/plugins/mpitap_plugin.h cxx/mpitap.hpp fortran/mpitapf.h fortran/mpitap.f90)
foreach(file IN LISTS public_files)
  get_filename_component(name "${file}" NAME)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/include/${name}" COPYONLY)
endforeach()
if(CMAKE_Fortran_COMPILER)
  add_library(mpitap_module OBJECT fortran/mpitap.f90)
  set_target_properties(mpitap_module PROPERTIES Fortran_MODULE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
  if(MPITAP_WERROR)
    target_compile_options(mpitap_module PRIVATE -Wall -Wextra -Werror)
  endif()
  add_dependencies(mpitap mpitap_module)
endif()

include(Plugins)
