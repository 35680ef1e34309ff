if(NOT TARGET mpitap_cli)
  return()
endif()
add_executable(print_fields print_fields.c)
mpitap_source_target(print_fields)
target_link_libraries(print_fields PRIVATE mpitap_cli)

set(page "${PROJECT_SOURCE_DIR}/docs/fields.md")
add_custom_target(fields_page COMMAND print_fields > "${page}")
add_test(NAME unit.fields_page_is_current
         COMMAND sh -c "\"$0\" | diff -u \"$1\" -" $<TARGET_FILE:print_fields> "${page}")
