// Runs before any other code of ours, so that a CPU which is too old for the build gets a message
// and not "Illegal instruction". It is compiled for the build's target, to know what that needs,
// but its one function uses the oldest instructions only.

#ifdef __x86_64__

#include <cstdio>
#include <cstdlib>

#include "build_facts.hpp"

namespace {

__attribute__((constructor(101), target("arch=x86-64"))) void check_cpu() {
  __builtin_cpu_init();
  const char* missing = nullptr;
#ifdef __AVX512VL__
  if (!__builtin_cpu_supports("avx512vl")) missing = "AVX-512VL";
#endif
#ifdef __AVX512F__
  if (!__builtin_cpu_supports("avx512f")) missing = "AVX-512";
#endif
#ifdef __BMI2__
  if (!__builtin_cpu_supports("bmi2")) missing = "BMI2";
#endif
#ifdef __FMA__
  if (!__builtin_cpu_supports("fma")) missing = "FMA";
#endif
#ifdef __AVX2__
  if (!__builtin_cpu_supports("avx2")) missing = "AVX2";
#endif
#ifdef __AVX__
  if (!__builtin_cpu_supports("avx")) missing = "AVX";
#endif
  if (missing == nullptr) return;
  std::fputs("error: this CPU lacks ", stderr);
  std::fputs(missing, stderr);
  std::fputs(", and Lissom was built with ", stderr);
  std::fputs(lissom::build_facts::flags, stderr);
  std::fputs("; build it again with an older target, such as -DLISSOM_CPU_ARCH=x86-64-v2\n",
             stderr);
  std::_Exit(1);
}

}  // namespace

#endif
