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
  target_link_libraries(${target} PUBLIC lissom_exec)
  if(compiler STREQUAL "NVCC")
    # CMake 3.25 does not know nvcc's flag for C++20. Without contraction the GPU rounds as the
    # CPU does.
    target_compile_options(${target} PRIVATE
      -std=c++20 --fmad=false -Xcompiler=-ffp-contract=off,-fopenmp,-Wall,-Wextra)
    target_link_libraries(${target} PUBLIC ${CMAKE_DL_LIBS})
  else()
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
    target_include_directories(${target} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/cuda/shim)
  endif()
endfunction()

# lissom_cuda_backend(<target> <NVCC|SHIM> <toolkit> <GPU targets>); the last two are for messages.
function(lissom_cuda_backend target compiler toolkit gpu_targets)
  lissom_cuda_objects(${target} ${compiler}
    ${PROJECT_SOURCE_DIR}/cuda/exec ${PROJECT_SOURCE_DIR}/cuda/solvers)
  target_compile_definitions(${target} PRIVATE
    LISSOM_CUDA_TOOLKIT="${toolkit}" LISSOM_CUDA_TARGETS="${gpu_targets}")
endfunction()

if(LISSOM_HAS_NVCC)
  set(compiler NVCC)
  string(REGEX MATCH "[0-9]+\\.[0-9]+" version ${CMAKE_CUDA_COMPILER_VERSION})
  lissom_cuda_backend(lissom_cuda NVCC "CUDA ${version}" ${LISSOM_CUDA_TARGETS})
else()
  set(compiler SHIM)
  lissom_cuda_backend(lissom_cuda SHIM none none)
  target_sources(lissom_cuda PRIVATE shim/absent.cpp)
endif()
