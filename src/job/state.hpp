#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "comm/communicator.hpp"
#include "store/checkpoint.hpp"

namespace lissom {

/// Saves or restores the state of one case. A job lists its arrays once, for both directions, in
/// the order of their global ids: never by lane or by rank.
class State {
 public:
  /// For saving.
  explicit State(Communicator& ranks) : ranks_(ranks) {}
  /// For restoring.
  State(Communicator& ranks, std::vector<store::StateArray> saved)
      : ranks_(ranks), arrays_(std::move(saved)), restoring_(true) {}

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

  /// Collective. Records that carry their own ids, and that no rank holds all of. Saving takes any
  /// number from each rank. Restoring gives each rank an about even share, in no promised order,
  /// however many ranks saved them.
  template <class T>
  void visit_share(std::string_view name, std::vector<T>& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (!restoring_) {
      const auto* const first = reinterpret_cast<const char*>(mine.data());
      arrays_.push_back({std::string(name), {}});
      for (const std::string& part : gather(ranks_, {first, first + mine.size() * sizeof(T)})) {
        arrays_.back().bytes += part;
      }
      return;
    }
    visit(name, mine);
    const std::vector<Index> shares = even_shares(std::ssize(mine), ranks_.size());
    mine = {mine.begin() + shares[ranks_.rank()], mine.begin() + shares[ranks_.rank() + 1]};
  }

  std::vector<store::StateArray> take() { return std::move(arrays_); }

 private:
  const std::string& find(std::string_view name) const {
    for (const store::StateArray& array : arrays_) {
      if (array.name == name) return array.bytes;
    }
    throw MachineError("the checkpoint holds no array named " + std::string(name));
  }

  Communicator& ranks_;
  std::vector<store::StateArray> arrays_;
  bool restoring_ = false;
};

}  // namespace lissom
