# Script: cmake -DPAGE=page.html -DOUTPUT=page.c -P EmbedPage.cmake
#
# Puts the style sheets and scripts that a page names into the page itself, and writes the result
# as two C strings, named after the page: the text before the word RUN_DATA, and the text after it.
cmake_minimum_required(VERSION 3.16)
get_filename_component(folder "${PAGE}" DIRECTORY)
get_filename_component(stem "${PAGE}" NAME_WE)
file(READ "${PAGE}" page)

function(inline pattern element)
  string(REGEX MATCHALL "${pattern}" tags "${page}")
  foreach(tag IN LISTS tags)
    string(REGEX REPLACE "${pattern}" "\\1" name "${tag}")
    file(READ "${folder}/${name}" content)
    if(content MATCHES "</${element}|<!--")
      message(FATAL_ERROR "${name} holds \"${CMAKE_MATCH_0}\", which would break its element")
    endif()
    string(REPLACE "${tag}" "<${element}>\n${content}</${element}>" page "${page}")
  endforeach()
  set(page "${page}" PARENT_SCOPE)
endfunction()

inline("<link rel=\"stylesheet\" href=\"([a-z_.]+)\">" style)
inline("<script src=\"([a-z_.]+)\"></script>" script)

string(REPLACE "\\" "\\\\" page "${page}")
string(REPLACE "\"" "\\\"" page "${page}")
string(REPLACE "?" "\\?" page "${page}") # no trigraphs
string(REPLACE "\n" "\\n\"\n\"" page "${page}")
string(REPLACE "RUN_DATA" "\";\nconst char ${stem}_after_data[] =\n\"" page "${page}")
file(WRITE "${OUTPUT}" "#include \"cli/formats/html/page.h\"\nconst char ${stem}_before_data[] =\n\"${page}\";\n")
