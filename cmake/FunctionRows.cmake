# Writes the names and the action of each row of functions.txt as C, for core/base/skip.c.
set(table "${PROJECT_SOURCE_DIR}/cmake/generator/functions.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(READ "${table}" rows)
string(REGEX REPLACE "#[^\n]*" "" rows "${rows}")
string(REGEX REPLACE "([A-Z*][^:\n]*): *([a-z_]+)[^\n]*" "{\"\\1\", \"\\2\"}," rows "${rows}")
string(REPLACE "+" "" rows "${rows}")
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/generated/function_rows.inc" CONTENT "${rows}")
