# Writes the manual page. Its reference is the command's own help, so the two cannot differ.
#
#   cmake -DMPITAP=<command> -DVERSION=<version> -DOUTPUT=<file> -P MakeManual.cmake

function(read_help result)
  execute_process(COMMAND "${MPITAP}" ${ARGN} --help OUTPUT_VARIABLE text RESULT_VARIABLE status
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${MPITAP} ${ARGN} --help failed: ${status}")
  endif()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(help_as_roff text result)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
  string(REGEX REPLACE "^Usage: ([^\n]*)\n" ".SS \\1" text "${text}")
  # An option ends at two blanks, or with the capitals of its argument.
  string(REGEX REPLACE "(\n +--[a-z-]+ [A-Z|]+) ([a-z])" "\\1  \\2" text "${text}")
  string(REGEX REPLACE "\n *\n( +-)" "\n\\1" text "${text}")
  string(REGEX REPLACE "\n  (    )?(-[^ \n]+( [^ \n]+)*)(  +|\n +)" "\n.TP\n.B \\2\n" text "${text}")
  string(REGEX REPLACE "\n\n  +" "\n.IP\n" text "${text}")
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  string(REPLACE "\n\n" "\n.PP\n" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX MATCHALL "\n  [a-z]+ " names "${overview}")
set(COMMANDS "")
foreach(name IN LISTS names)
  string(STRIP "${name}" name)
  read_help(help ${name})
  help_as_roff("${help}" roff)
  string(APPEND COMMANDS "${roff}\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
file(READ "${CMAKE_CURRENT_LIST_DIR}/package/mpitap.1.in" page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "${page}")
