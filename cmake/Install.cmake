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

# pkg-config's -lmpitap finds its files in link/. The shared one is the front, so that a program gets
# the build for its own MPI, whichever build's flags or LD_LIBRARY_PATH it has.
set(linked_library ../libmpitap.so)
set(run_path "\${libdir}")
if(TARGET mpitap_front)
  set(linked_library ../../../libmpitap-front.so)
  set(run_path "\${prefix}/lib")
  configure_file("${templates}/install-front.cmake.in" "${staged}/install-front.cmake" @ONLY)
  install(SCRIPT "${staged}/install-front.cmake")
endif()
file(MAKE_DIRECTORY "${staged}/link")
file(CREATE_LINK "${linked_library}" "${staged}/link/libmpitap.so" SYMBOLIC)
file(CREATE_LINK ../libmpitap.a "${staged}/link/libmpitap.a" SYMBOLIC)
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
