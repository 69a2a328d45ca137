#include "kinds/constraint/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "store/as_input.hpp"

namespace lissom::kinds {
namespace h5 = store::h5;
namespace {

using constraints::Observation;
using constraints::Points;

/// Data of any size are read as they are needed, and this many arrays stay open.
constexpr std::size_t most_open = 128;

class Frames final : public constraints::Observations {
 public:
  explicit Frames(std::span<const Recording> recordings) : recordings_(recordings) {
    for (const Recording& recording : recordings) {
      firsts_.push_back(firsts_.back() + recording.frames - recording.first_target());
    }
  }
  Frames(const Frames&) = delete;
  Frames& operator=(const Frames&) = delete;

  ~Frames() override {
    const auto lock = store::lock_hdf5();
    arrays_.clear();
  }

  Index size() const override { return firsts_.back(); }

  Observation read(Index number) override {
    const auto which = std::ranges::upper_bound(firsts_, number) - firsts_.begin() - 1;
    const Recording& from = recordings_[which];
    const Index target = number - firsts_[which] + from.first_target();
    const auto lock = store::lock_hdf5();
    try {
      return read(from, target);
    } catch (const MachineError& error) {
      throw InputError(fmt::format("cannot read {}: {}", from.name, error.what()));
    }
  }

 private:
  Observation read(const Recording& from, Index target) {
    Observation seen;
    seen.pinned = from.pinned;
    seen.surroundings = from.surroundings;
    seen.solids = from.still_solids;
    const auto append = [&](const Points& all, const std::vector<Index>& rows, Index frame,
                            Points& to) {
      for (const Index row : rows) {
        if (!is_finite(all[row])) {
          throw InputError(
              fmt::format("in frame {} of {}, the position of particle {} is not finite", frame,
                          from.name, row));
        }
        to.push_back(all[row]);
      }
    };
    const auto particles = [&](const std::string& path, Index frame, Points& to) {
      append(points(from, path, frame), from.particle_rows, frame, to);
    };
    if (from.predicted.empty()) {
      particles(from.positions, target - 2, seen.before);
      particles(from.positions, target - 1, seen.now);
    } else {
      particles(from.predicted, target, seen.predicted);
    }
    const Points next = points(from, from.positions, target);
    append(next, from.particle_rows, target, seen.next);
    append(next, from.solid_rows, target, seen.solids);
    if (!from.moving_solids.empty()) {
      std::ranges::copy(points(from, from.moving_solids, target), std::back_inserter(seen.solids));
    }
    return seen;
  }

  Points points(const Recording& from, const std::string& path, Index frame) {
    auto found = arrays_.find(&path);
    if (found == arrays_.end()) {
      h5::Handle array = h5::open(h5::open_file(from.file), path);
      if (arrays_.size() == most_open) arrays_.erase(arrays_.begin());
      found = arrays_.emplace(&path, std::move(array)).first;
    }
    return as_points(h5::read<double>(found->second, frame, 1), from.dimensions);
  }

  std::span<const Recording> recordings_;
  /// Where each one's observations begin.
  std::vector<Index> firsts_{0};
  /// By the path within a recording.
  std::map<const std::string*, h5::Handle> arrays_;
};

}  // namespace

Points as_points(const std::vector<double>& values, int dimensions) {
  Points points(values.size() / dimensions);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double* const row = &values[i * dimensions];
    points[i] = {row[0], row[1], dimensions == 3 ? row[2] : 0};
  }
  return points;
}

std::unique_ptr<constraints::Observations> observe(std::span<const Recording> recordings) {
  return std::make_unique<Frames>(recordings);
}

}  // namespace lissom::kinds
