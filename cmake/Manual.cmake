# Builds and installs the manual page. That runs the command, which a cross build cannot do.
if(CMAKE_CROSSCOMPILING)
  message(STATUS "mpitap: leaving out the manual page, since this is a cross build")
  return()
endif()
set(manual "${PROJECT_BINARY_DIR}/package/mpitap.1")
add_custom_command(
  OUTPUT "${manual}"
  COMMAND "${CMAKE_COMMAND}" "-DMPITAP=$<TARGET_FILE:mpitap_command>" "-DVERSION=${PROJECT_VERSION}"
          "-DOUTPUT=${manual}" -P "${CMAKE_CURRENT_LIST_DIR}/MakeManual.cmake"
  DEPENDS mpitap_command "${CMAKE_CURRENT_LIST_DIR}/MakeManual.cmake"
          "${CMAKE_CURRENT_LIST_DIR}/package/mpitap.1.in"
  VERBATIM)
add_custom_target(mpitap_manual ALL DEPENDS "${manual}")
install(FILES "${manual}" DESTINATION share/man/man1 OPTIONAL)
