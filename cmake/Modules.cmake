# lissom_module(<folder> [PUBLIC libs...] [PRIVATE libs...])
#
# Makes the library lissom_<folder> from the sources in that folder; solvers/vortex gives
# lissom_solvers_vortex. A folder of headers alone gives an interface library.
function(lissom_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  string(REPLACE "/" "_" name "lissom_${folder}")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC lissom_flags ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE lissom_flags ${arg_PUBLIC})
  endif()
endfunction()
