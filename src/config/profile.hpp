#pragma once

#include "config/key.hpp"

namespace lissom::config {

/// Lets a real key vary along something: it also takes a list of such numbers, or of pairs
/// [share, number] with shares from 0 to 1. Their order is for its reader to check.
inline Key or_profile(Key number) {
  number.children = {number};
  return number;
}

inline bool takes_profile(const Key& key) {
  return key.type == Key::Type::real && !key.children.empty();
}

}  // namespace lissom::config
