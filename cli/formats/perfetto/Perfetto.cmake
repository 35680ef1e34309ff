# The Perfetto export needs protobuf-c's library, and its compiler for perfetto.proto.
find_program(MPITAP_PROTOC_C protoc-c)
mark_as_advanced(MPITAP_PROTOC_C)
if(NOT MPITAP_PROTOC_C)
  set(MPITAP_WITH_PROTOBUF_C OFF)
endif()
mpitap_optional_library(PROTOBUF_C HEADER protobuf-c/protobuf-c.h LIBRARY protobuf-c
                        PACKAGE "libprotobuf-c-dev and protobuf-c-compiler" FOR "Perfetto export")

if(HAVE_PROTOBUF_C)
  set(generated "${PROJECT_BINARY_DIR}/cli/formats/perfetto/perfetto.pb-c")
  add_custom_command(
    OUTPUT "${generated}.c" "${generated}.h"
    COMMAND "${MPITAP_PROTOC_C}" "--c_out=${PROJECT_BINARY_DIR}" cli/formats/perfetto/perfetto.proto
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS "${CMAKE_CURRENT_LIST_DIR}/perfetto.proto"
    VERBATIM)
  target_sources(mpitap_cli PRIVATE "${generated}.c" "${generated}.h")
endif()
