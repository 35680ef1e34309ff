# Installs the recorder, and what lets other builds find it. docs/install.md shows the layout.
#
# All that depends on the MPI goes in a directory named after it, so that builds for several MPIs
# share a prefix. No installed file holds the prefix, so an install can be moved.
set(MPITAP_INSTALL_AS_DEFAULT AUTO CACHE STRING
    "Make this build lib/libmpitap.so: ON, AUTO (unless the prefix has another), or OFF")
set_property(CACHE MPITAP_INSTALL_AS_DEFAULT PROPERTY STRINGS AUTO ON OFF)

set(templates "${CMAKE_CURRENT_LIST_DIR}/package")
set(staged "${PROJECT_BINARY_DIR}/package")
set(mpi_directory "lib/mpitap/${MPITAP_MPI_SONAME}")

# For FetchContent and add_subdirectory. mpitap-config.cmake explains the link options.
add_library(mpitap::mpitap ALIAS mpitap)
add_library(mpitap::mpitap_static ALIAS mpitap_static)
target_include_directories(mpitap INTERFACE "${PROJECT_BINARY_DIR}/include")
target_include_directories(mpitap_static INTERFACE "${PROJECT_BINARY_DIR}/include")
target_link_options(mpitap INTERFACE "LINKER:--no-as-needed" "$<TARGET_FILE:mpitap>")
target_link_options(mpitap_static INTERFACE "LINKER:--undefined=mpitap_cxx_layer,--undefined=MPI_Init")
target_link_libraries(mpitap_static INTERFACE -pthread ${CMAKE_DL_LIBS})

install(TARGETS mpitap mpitap_static mpitap_recorder mpitap_binder mpitap_adopt
        LIBRARY DESTINATION "${mpi_directory}" ARCHIVE DESTINATION "${mpi_directory}")

# pkg-config's flags find their files in link/. They link the front, so that a program gets the build
# for its own MPI, whichever build's flags or LD_LIBRARY_PATH it has. A build system may keep only -L
# and -l. The linker would then drop MPI, whose names the front has too. So the front comes in one
# flag with --no-as-needed, and -lmpitap is this build's library, taken only if nothing came first.
file(REMOVE_RECURSE "${staged}/link")
file(WRITE "${staged}/link/libmpitap.so" "INPUT(AS_NEEDED(libmpitap.so.0))\n")
set(first_library ../libmpitap.so)
set(run_path "\${libdir}")
if(TARGET mpitap_front)
  set(first_library ../../../libmpitap-front.so)
  set(run_path "\${prefix}/lib")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  string(JOIN " " users_flags "${CMAKE_C_COMPILER_ARG1}" "${CMAKE_C_FLAGS}" "${CMAKE_C_FLAGS_${type}}"
         "${CMAKE_SHARED_LINKER_FLAGS}" "${CMAKE_SHARED_LINKER_FLAGS_${type}}")
  configure_file("${templates}/install-front.cmake.in" "${staged}/install-front.cmake" @ONLY)
  install(SCRIPT "${staged}/install-front.cmake")
endif()
file(CREATE_LINK "${first_library}" "${staged}/link/libmpitap-front.so" SYMBOLIC)
file(CREATE_LINK ../libmpitap.a "${staged}/link/libmpitap-front.a" SYMBOLIC)
file(CREATE_LINK ../libmpitap.a "${staged}/link/libmpitap.a" SYMBOLIC)
file(CREATE_LINK ../libmpitap.so.0 "${staged}/link/libmpitap.so.0" SYMBOLIC)
install(DIRECTORY "${staged}/link" DESTINATION "${mpi_directory}")

# The module depends on the Fortran compiler, which often differs between MPIs.
install(FILES "${PROJECT_BINARY_DIR}/include/mpitap.mod" DESTINATION "${mpi_directory}" OPTIONAL)
configure_file("${templates}/mpitap.pc.in" "${staged}/mpitap-${MPITAP_MPI_SONAME}.pc" @ONLY)
install(FILES "${staged}/mpitap-${MPITAP_MPI_SONAME}.pc" DESTINATION lib/pkgconfig)

# With OFF, a build adds only files of its own, and can be a package beside the default one.
if(MPITAP_INSTALL_AS_DEFAULT)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file("${staged}/mpitap-config-version.cmake"
                                   COMPATIBILITY SameMajorVersion)
  install(FILES "${templates}/mpitap-config.cmake" "${staged}/mpitap-config-version.cmake"
          DESTINATION lib/cmake/mpitap)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/include/" DESTINATION include PATTERN "*.mod" EXCLUDE)
  install(FILES "${templates}/modulefile" DESTINATION share/modulefiles/mpitap
          RENAME "${PROJECT_VERSION}")
  install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/mpitap RENAME copyright)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION share/doc/mpitap)
  configure_file("${templates}/link-default.cmake.in" "${staged}/link-default.cmake" @ONLY)
  install(SCRIPT "${staged}/link-default.cmake")
endif()
