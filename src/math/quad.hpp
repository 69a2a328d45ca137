#pragma once

#include <type_traits>

#include "math/vec3.hpp"

namespace lissom {

/// A vector and one more number, which a processor or a card fetches together.
template <class T>
struct alignas(std::is_arithmetic_v<T> ? 16 : alignof(T)) Quad {
  Vec3<T> v;
  T w{};
};

}  // namespace lissom
