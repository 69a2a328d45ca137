# Puts the job templates in a header, so that the program needs no checkout.

foreach(template cpu gpu array common)
  set(template_file ${CMAKE_CURRENT_LIST_DIR}/templates/${template}.sh)
  file(READ ${template_file} ${template}_template)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template_file})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/jobs/job_templates.hpp @ONLY CONTENT [[
#pragma once
namespace lissom::job_templates {
constexpr const char* cpu = R"script(@cpu_template@)script";
constexpr const char* gpu = R"script(@gpu_template@)script";
constexpr const char* array = R"script(@array_template@)script";
constexpr const char* common = R"script(@common_template@)script";
}
]])
target_include_directories(lissom_runner PRIVATE ${PROJECT_BINARY_DIR}/generated/jobs)
