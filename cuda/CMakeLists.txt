# The CUDA back end. Host code is compiled once, and each program links one back end:
#
#   lissom_cuda           these sources under nvcc; without it, against a runtime that refuses
#   lissom_cuda_emulated  these sources against the runtime in tests/cuda_emulation

# lissom_cuda_objects(<target> <NVCC|SHIM> <folders...>) compiles the .cu files under the folders.
# Objects, unlike archives, link in any order.
function(lissom_cuda_objects target compiler)
  list(TRANSFORM ARGN APPEND /*.cu OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} OBJECT ${sources})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cuda)
  target_link_libraries(${target} PUBLIC lissom_exec PRIVATE lissom_reverse)
  if(compiler STREQUAL "NVCC")
    target_compile_options(${target} PRIVATE ${LISSOM_NVCC_FLAGS})
    target_link_libraries(${target} PUBLIC ${CMAKE_DL_LIBS})
  else()
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
    target_include_directories(${target} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/cuda/shim)
  endif()
endfunction()

# lissom_cuda_backend(<target> <NVCC|SHIM> <toolkit> <GPU targets>); the last two are for messages.
function(lissom_cuda_backend target compiler toolkit gpu_targets)
  lissom_cuda_objects(${target} ${compiler}
    ${PROJECT_SOURCE_DIR}/cuda/exec ${PROJECT_SOURCE_DIR}/cuda/solvers
    ${PROJECT_SOURCE_DIR}/cuda/learn)
  target_compile_definitions(${target} PRIVATE
    LISSOM_CUDA_TOOLKIT="${toolkit}" LISSOM_CUDA_TARGETS="${gpu_targets}")
endfunction()

if(LISSOM_HAS_NVCC)
  set(compiler NVCC)
  string(REGEX MATCH "[0-9]+\\.[0-9]+" version ${CMAKE_CUDA_COMPILER_VERSION})
  lissom_cuda_backend(lissom_cuda NVCC "CUDA ${version}" ${LISSOM_CUDA_TARGETS})
  # Where cuBLAS is looked for when the loader does not find it.
  set_property(SOURCE learn/gemm.cu PROPERTY COMPILE_DEFINITIONS
               LISSOM_CUDA_LIBRARIES="${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/lib64")
else()
  set(compiler SHIM)
  lissom_cuda_backend(lissom_cuda SHIM none none)
  target_sources(lissom_cuda PRIVATE shim/absent.cpp)
endif()

file(GLOB selftest_sources CONFIGURE_DEPENDS selftest/*.cpp)
add_library(lissom_selftest_host OBJECT ${selftest_sources})
target_include_directories(lissom_selftest_host PRIVATE .)
target_link_libraries(lissom_selftest_host
  PUBLIC lissom_solvers_vortex lissom_solvers_pbf lissom_solvers_fem lissom_solvers_coupled lissom_learn)

# lissom_selftest_program(<target> <NVCC|SHIM> <back end>)
function(lissom_selftest_program target compiler backend)
  lissom_cuda_objects(${target}_kernels ${compiler} ${PROJECT_SOURCE_DIR}/cuda/selftest)
  add_executable(${target})
  target_link_libraries(${target} PRIVATE lissom_selftest_host ${target}_kernels ${backend})
endfunction()

lissom_selftest_program(lissom_selftest ${compiler} lissom_cuda)
