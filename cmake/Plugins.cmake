# Builds the shipped plugins, which libmpitap.so finds in plugins/ beside itself.
foreach(name IN ITEMS check lamport log)
  set(target mpitap_plugin_${name})
  add_library(${target} MODULE examples/plugins/${name}.c)
  mpitap_source_target(${target})
  target_include_directories(${target} PRIVATE core/plugins)
  target_link_libraries(${target} PRIVATE MPI::MPI_C Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/plugins" INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(mpitap ${target})
  install(TARGETS ${target} LIBRARY DESTINATION "lib/mpitap/${MPITAP_MPI_SONAME}/plugins")
endforeach()
