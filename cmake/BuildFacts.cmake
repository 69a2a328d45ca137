# Writes the headers that tell a program how it was built. Include it after the libraries are found.

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${LISSOM_NUMERIC_FLAGS})
set(LISSOM_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${LISSOM_GENERATED}/build_facts.hpp @ONLY CONTENT [[
#pragma once
namespace lissom::build_facts {
constexpr const char* version = "@PROJECT_VERSION@";
constexpr const char* compiler = "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@";
constexpr const char* flags = R"(@flags@)";
constexpr const char* libraries =
    "OpenMP @OpenMP_CXX_VERSION@, xsimd @xsimd_VERSION@, yaml-cpp @yaml-cpp_VERSION@, "
    "spdlog @spdlog_VERSION@, CLI11 @CLI11_VERSION@, nlohmann-json @nlohmann_json_VERSION@";
}
]])

# The commit changes without CMake running again, so every build looks it up too.
set(write_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
    -DOUTPUT=${LISSOM_GENERATED}/build_commit.hpp -P ${CMAKE_CURRENT_LIST_DIR}/WriteCommit.cmake)
execute_process(COMMAND ${write_commit})
add_custom_target(lissom_commit COMMAND ${write_commit} VERBATIM
                  BYPRODUCTS ${LISSOM_GENERATED}/build_commit.hpp COMMENT "Looking up the commit")
