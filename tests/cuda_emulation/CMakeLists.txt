find_package(Boost 1.71 REQUIRED CONFIG COMPONENTS context)

lissom_cuda_backend(lissom_cuda_emulated SHIM emulated "sm_80 and later")
target_sources(lissom_cuda_emulated PRIVATE runtime.cpp scheduler.cpp)
target_include_directories(lissom_cuda_emulated PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(lissom_cuda_emulated PRIVATE Boost::context)

lissom_test(cuda_emulation lissom_cuda_emulated)
target_include_directories(test_cuda_emulation PRIVATE
  ${PROJECT_SOURCE_DIR}/cuda/shim ${PROJECT_SOURCE_DIR}/cuda)

lissom_selftest_program(lissom_selftest_emulated SHIM lissom_cuda_emulated)
foreach(order forward reverse)
  add_test(NAME Selftest.Emulated.${order} COMMAND lissom_selftest_emulated)
  set_tests_properties(Selftest.Emulated.${order} PROPERTIES
    ENVIRONMENT LISSOM_EMULATED_ORDER=${order})
endforeach()
add_test(NAME Selftest.OnARealGpu COMMAND lissom_selftest)
set_tests_properties(Selftest.OnARealGpu PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU")

# ptxas refuses a kernel that spills registers, or keeps an array in local memory.
if(LISSOM_HAS_NVCC)
  get_target_property(sources lissom_cuda SOURCES)
  list(FILTER sources INCLUDE REGEX "/cuda/(solvers/|learn/loops)")
  foreach(source ${sources})
    string(REGEX REPLACE ".*/cuda/(solvers/)?(.*)/(.*)\\.cu" "\\2.\\3" name ${source})
    string(REPLACE "/" "." name ${name})
    foreach(capability ${LISSOM_CUDA_ARCHITECTURES})
      add_test(NAME NoSpills.${name}.sm_${capability} COMMAND
        ${CMAKE_CUDA_COMPILER} ${LISSOM_NVCC_FLAGS} -arch=sm_${capability} -cubin
        $<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>
        -Xptxas=--verbose,--warn-on-spills,--warn-on-local-memory-usage,--warning-as-error
        -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/cuda -isystem=${LISSOM_TRACED}
        ${source} -o ${name}.sm_${capability}.cubin
        COMMAND_EXPAND_LISTS)
    endforeach()
  endforeach()
endif()
