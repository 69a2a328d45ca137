#pragma once

#include <string>
#include <vector>

#include "store/hdf5.hpp"

namespace lissom::store {

/// A field, a constant or a series of a stored case.
struct StoredArray {
  /// "start".
  std::string name;
  /// "fields/segments/start".
  std::string path;
  Scalar scalar = Scalar::float64;
  /// Values to an element, or to a frame of a series.
  Index components = 1;
  bool is_constant = false;
};

struct StoredSet : ElementSet {
  /// Its fields, and the constants that are its points.
  std::vector<StoredArray> arrays;
  /// How many elements come before each frame, and in all of them.
  std::vector<Index> offsets;

  Index count(Index frame) const { return offsets[frame + 1] - offsets[frame]; }
  const StoredArray* find(const std::string& array_name) const;
  bool is_point(const StoredArray& array) const;
  /// False where `output.fields` left one of its points out, and where they are another set's.
  bool is_drawable() const;
  /// The rows of a field that hold `frames` frames from `first` on, or those of a constant.
  h5::Rows rows(const StoredArray& array, Index first, Index frames) const;
};

/// The layout of a case in a published file, and its values a frame at a time.
class CaseReader {
 public:
  CaseReader(const h5::Handle& file, const std::string& group);

  const h5::Handle& group() const { return group_; }
  const std::vector<double>& times() const { return times_; }
  const std::vector<Index>& steps() const { return steps_; }
  const std::vector<StoredSet>& sets() const { return sets_; }
  /// The sets that have no field, but constants for points.
  std::vector<StoredSet> still_sets() const;
  /// The sets, with or without fields, whose cells share the points of another.
  std::vector<StoredSet> connected_sets() const;
  /// The set that has a connected set's points; null where `output.fields` left them out.
  const StoredSet* nodes_of(const StoredSet& connected) const;
  /// The corners of each cell in turn.
  std::vector<Index> connectivity(const StoredSet& connected) const;
  const std::vector<StoredArray>& series() const { return series_; }

  std::vector<double> read(const StoredSet& set, const StoredArray& array, Index frame) const;
  std::vector<double> read(const StoredArray& series) const;

 private:
  StoredArray describe(const std::string& folder, const std::string& name, int leading_axes) const;
  StoredSet describe_set(const std::string& name) const;
  std::vector<StoredSet> sets_without_fields() const;

  h5::Handle group_;
  std::vector<double> times_;
  std::vector<Index> steps_;
  std::vector<StoredSet> sets_;
  std::vector<StoredArray> series_;
};

}  // namespace lissom::store
