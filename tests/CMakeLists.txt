find_package(GTest REQUIRED)
include(GoogleTest)

lissom_module(support PUBLIC lissom_comm GTest::gmock)
target_include_directories(lissom_support PRIVATE .)

# lissom_test(<folder> libs...) makes one test program from the *_test.cpp files in that folder.
function(lissom_test folder)
  string(REPLACE "/" "_" name "test_${folder}")
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*_test.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${ARGN} lissom_support GTest::gmock_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(cuda_emulation)

lissom_test(base lissom_base)
lissom_test(math lissom_math)
lissom_test(exec lissom_exec)
lissom_test(solvers/vortex lissom_solvers_vortex lissom_cuda_emulated)
lissom_test(solvers/pbf lissom_solvers_pbf lissom_cuda_emulated)
lissom_test(formats lissom_formats)
lissom_test(store lissom_store)
lissom_test(config lissom_config)
lissom_test(runner lissom_runner lissom_cuda)
lissom_test(geometry lissom_geometry)
lissom_test(scene lissom_scene)
foreach(part tree reseed bodies planar particles)
  lissom_test(solvers/vortex/${part} lissom_solvers_vortex lissom_cuda_emulated)
endforeach()

add_executable(lissom_emulated)
target_link_libraries(lissom_emulated PRIVATE lissom_main lissom_cuda_emulated)

add_executable(lissom_toys toys/main.cpp toys/swarm.cpp)
set_target_properties(lissom_toys PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(lissom_toys PRIVATE lissom_cli lissom_cuda)
