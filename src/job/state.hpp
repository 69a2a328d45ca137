#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "store/checkpoint.hpp"

namespace lissom {

/// Saves or restores the state of one case. A job lists its arrays once, for both directions, in
/// the order of their global ids: never by lane or by rank.
class State {
 public:
  /// For saving.
  State() = default;
  /// For restoring.
  explicit State(std::vector<store::StateArray> saved)
      : arrays_(std::move(saved)), restoring_(true) {}

  bool restoring() const { return restoring_; }

  template <class T>
  void visit(std::string_view name, std::vector<T>& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (!restoring_) {
      const auto* const first = reinterpret_cast<const char*>(values.data());
      arrays_.push_back({std::string(name), {first, first + values.size() * sizeof(T)}});
      return;
    }
    const std::string& bytes = find(name);
    values.resize(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  }

  std::vector<store::StateArray> take() { return std::move(arrays_); }

 private:
  const std::string& find(std::string_view name) const {
    for (const store::StateArray& array : arrays_) {
      if (array.name == name) return array.bytes;
    }
    throw MachineError("the checkpoint holds no array named " + std::string(name));
  }

  std::vector<store::StateArray> arrays_;
  bool restoring_ = false;
};

}  // namespace lissom
