#pragma once

#include <thrust/execution_policy.h>

#include <numeric>

namespace thrust {

template <class Policy, class T>
void exclusive_scan(const Policy& policy, T* first, T* last, T* result) {
  policy.run(sizeof(T), [&] { std::exclusive_scan(first, last, result, T{}); });
}

}  // namespace thrust
