# Gives the archive's internal symbols a prefix. Hidden visibility keeps them out of the shared
# library's exports, but in a static link a name like map_get would meet the program's own.
#
#   cmake -DARCHIVE=<file> -DNM=<nm> -DOBJCOPY=<objcopy> -P PrefixInternals.cmake
execute_process(COMMAND "${NM}" -gP --defined-only "${ARCHIVE}" OUTPUT_VARIABLE listing ERROR_QUIET)
string(REGEX MATCHALL "\n[a-z][A-Za-z0-9_]* " names "${listing}")
list(TRANSFORM names STRIP)
list(FILTER names EXCLUDE REGEX "^(mpi|mpix|mpitap)_")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE ".+" "\\0 mpitap_internal_\\0\n")
file(WRITE "${ARCHIVE}.names" ${names})
execute_process(COMMAND "${OBJCOPY}" "--redefine-syms=${ARCHIVE}.names" "${ARCHIVE}"
                RESULT_VARIABLE status)
file(REMOVE "${ARCHIVE}.names")
if(NOT status EQUAL 0)
  message(WARNING "The internal names of ${ARCHIVE} have no prefix, and may clash with a "
                  "program's; objcopy cannot rename them in objects built with -flto")
endif()
