find_package(Boost 1.71 REQUIRED CONFIG COMPONENTS context)

lissom_cuda_backend(lissom_cuda_emulated SHIM emulated "sm_80 and later")
target_sources(lissom_cuda_emulated PRIVATE runtime.cpp scheduler.cpp)
target_include_directories(lissom_cuda_emulated PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(lissom_cuda_emulated PRIVATE Boost::context)
