add_executable(simulate_run simulate_run.c course.c)
mpitap_source_target(simulate_run)
target_link_libraries(simulate_run PRIVATE mpitap_core m)

add_executable(simulate_trace simulate_trace.c)
mpitap_source_target(simulate_trace)
target_link_libraries(simulate_trace PRIVATE mpitap_core m)
