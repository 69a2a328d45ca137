#pragma once

// The part of cuBLAS that Lissom uses. It is loaded at the first product, so the program builds
// and starts without it, and needs it only to train on a GPU.

#include "exec/launch.cuh"

#include <dlfcn.h>

#include <string>

#include "base/error.hpp"

#ifndef __CUDACC__
// The host compiler checks this file, and calls none of it.
#define CUDART_VERSION 0
#define LISSOM_CUDA_LIBRARIES ""
#elif __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif

namespace lissom::cublas {

/// Handles are pointers and enumerations are ints; a status of 0 is success.
template <class Real>
using Gemm = int(void* handle, int transpose_a, int transpose_b, int m, int n, int k,
                 const Real* alpha, const Real* a, int lda, const Real* b, int ldb,
                 const Real* beta, Real* c, int ldc);

#ifdef CUBLAS_VERSION
static_assert(CUBLAS_STATUS_SUCCESS == 0 && CUBLAS_OP_N == 0 && CUBLAS_OP_T == 1);
static_assert(sizeof(cublasStatus_t) == sizeof(int) && sizeof(cublasOperation_t) == sizeof(int));
#endif

template <class Function>
Function* find(const char* name) {
  static void* const library = [] {
    const std::string file = "libcublas.so." + std::to_string(CUDART_VERSION / 1000);
    void* opened = dlopen(file.c_str(), RTLD_NOW);
    if (opened == nullptr) opened = dlopen((LISSOM_CUDA_LIBRARIES "/" + file).c_str(), RTLD_NOW);
    if (opened != nullptr) return opened;
    throw MachineError("training on a GPU needs " + file +
                       "; put its folder on LD_LIBRARY_PATH, or use --device cpu (" + dlerror() +
                       ")");
  }();
  void* const symbol = dlsym(library, name);
  if (symbol == nullptr) throw MachineError(std::string("cuBLAS lacks ") + name);
  return reinterpret_cast<Function*>(symbol);
}

inline void check(int status, const char* doing) {
  if (status == 0) return;
  throw MachineError(std::string("cuBLAS failed while ") + doing + ": " +
                     find<const char*(int)>("cublasGetStatusString")(status));
}

/// Of the calling thread, for the card that it chose. It is never destroyed, since the driver may
/// be gone by the time the thread ends.
inline void* handle() {
  thread_local void* const created = [] {
    void* made = nullptr;
    check(find<int(void**)>("cublasCreate_v2")(&made), "starting");
    return made;
  }();
  return created;
}

/// BLAS's gemm, on matrices that are stored by columns.
template <class Real>
void gemm(bool transpose_a, bool transpose_b, int m, int n, int k, Span<const Real, Device> a,
          int lda, Span<const Real, Device> b, int ldb, Real beta, Span<Real, Device> c, int ldc) {
  static Gemm<Real>* const call =
      find<Gemm<Real>>(sizeof(Real) == sizeof(float) ? "cublasSgemm_v2" : "cublasDgemm_v2");
  const Real alpha = 1;
  check(call(handle(), transpose_a, transpose_b, m, n, k, &alpha, a.data(), lda, b.data(), ldb,
             &beta, c.data(), ldc),
        "multiplying matrices");
}

}  // namespace lissom::cublas
