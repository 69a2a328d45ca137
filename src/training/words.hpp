#pragma once

// How configs and stored weights spell each enumeration, in its order.

#include <algorithm>
#include <string>
#include <vector>

namespace lissom::training {

using Words = std::vector<std::string>;

inline Words form_words() { return {"mlp", "residual"}; }
inline Words activation_words() { return {"tanh", "relu", "silu", "elu"}; }
inline Words sampling_words() { return {"same", "next", "change", "rate"}; }

/// The word must be among them.
template <class Enumeration>
Enumeration named_by(const Words& words, const std::string& word) {
  return static_cast<Enumeration>(std::ranges::find(words, word) - words.begin());
}

}  // namespace lissom::training
