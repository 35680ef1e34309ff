# The part of the recorder that knows no MPI.
file(GLOB sources CONFIGURE_DEPENDS base/*.c store/*.c trace/*.c profile/*.c sample/*.c api/*.c)
add_library(mpitap_core OBJECT ${sources})
mpitap_source_target(mpitap_core)
mpitap_hot_target(mpitap_core)
set_target_properties(mpitap_core PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(mpitap_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
