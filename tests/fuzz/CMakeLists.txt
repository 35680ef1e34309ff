# The fuzz target, as a project of its own because it needs Clang. tests/fuzz/run drives it.
cmake_minimum_required(VERSION 3.16)
project(mpitap_fuzz LANGUAGES C)

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only ${sanitizers} -fsanitize=fuzzer-no-link)
add_link_options(${sanitizers})
set(MPITAP_RECORDER OFF CACHE BOOL "")
# With libdw the reader would open whatever paths the fuzzer makes up.
set(MPITAP_WITH_LIBDW OFF CACHE BOOL "")
add_subdirectory(../.. mpitap EXCLUDE_FROM_ALL)

add_executable(fuzz_reader reader.c)
target_include_directories(fuzz_reader PRIVATE ../.. "${mpitap_BINARY_DIR}")
target_compile_definitions(fuzz_reader PRIVATE _GNU_SOURCE)
target_link_libraries(fuzz_reader PRIVATE mpitap_cli -fsanitize=fuzzer)
