# `cpack` in the build directory makes a tarball, and a .deb where dpkg is installed.
set(CPACK_GENERATOR TGZ)
find_program(MPITAP_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(MPITAP_DPKG_SHLIBDEPS)
if(MPITAP_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_NAME mpitap)
if(MPITAP_RECORDER AND NOT MPITAP_INSTALL_AS_DEFAULT)
  set(CPACK_PACKAGE_NAME "mpitap-${MPITAP_MPI_SONAME}")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "mpitap (= ${PROJECT_VERSION})")
endif()
set(CPACK_PACKAGE_FILE_NAME
    "${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_VENDOR mpitap)
set(CPACK_PACKAGE_CONTACT "The mpitap developers" CACHE STRING "Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Shows where an MPI program's time went, who waited for whom, and
where it hung. The program may be C, C++ or Fortran, and needs no change.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "mpitap-${PROJECT_VERSION}")
string(REGEX REPLACE "[][+*?()^$.|]" "." source_pattern "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/([.]git/|build|mpitap-)" "/__pycache__/"
                              "/[.][a-z]+_cache/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
