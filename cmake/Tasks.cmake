# Puts the manipulation tasks of configs/tasks in a header, so that the program needs no checkout.

file(GLOB task_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/tasks/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${task_files})
set(tasks "")
foreach(task_file IN LISTS task_files)
  file(READ ${task_file} text)
  if("\n${text}" MATCHES "\nkind: manipulation\n")
    cmake_path(GET task_file STEM name)
    string(APPEND tasks "config::Preset{\"${name}\", R\"yaml(${text})yaml\"},\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/tasks/built_in_tasks.hpp @ONLY CONTENT [[
#pragma once
#include <array>
#include "config/preset.hpp"
namespace lissom {
constexpr std::array built_in_tasks{@tasks@};
}
]])
target_include_directories(lissom_kinds_manipulation SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated/tasks)
