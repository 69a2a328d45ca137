# Where the build puts the derivative code that it writes.
set(LISSOM_TRACED ${PROJECT_BINARY_DIR}/traced)

# lissom_module(<folder> [SUBFOLDERS names...] [PUBLIC libs...] [PRIVATE libs...])
#
# Makes the library lissom_<folder> from the sources in that folder; solvers/vortex gives
# lissom_solvers_vortex. A folder of headers alone gives an interface library.
function(lissom_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SUBFOLDERS;PUBLIC;PRIVATE")
  string(REPLACE "/" "_" name "lissom_${folder}")
  set(patterns ${folder}/*.cpp)
  foreach(subfolder IN LISTS arg_SUBFOLDERS)
    list(APPEND patterns ${folder}/${subfolder}/*.cpp)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  if(sources)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC lissom_flags ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE lissom_flags ${arg_PUBLIC})
  endif()
endfunction()
