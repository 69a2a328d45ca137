#include "store/case_reader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "store/connected.hpp"

namespace lissom::store {

const StoredArray* StoredSet::find(const std::string& array_name) const {
  const auto found = std::ranges::find(arrays, array_name, &StoredArray::name);
  return found == arrays.end() ? nullptr : &*found;
}

bool StoredSet::is_point(const StoredArray& array) const {
  return std::ranges::find(points, array.name) != points.end();
}

bool StoredSet::is_drawable() const {
  return std::ranges::all_of(points, [&](const std::string& point) { return find(point); });
}

h5::Rows StoredSet::rows(const StoredArray& array, Index first, Index frames) const {
  if (array.is_constant) return {.first = 0, .count = count(first)};
  if (!count_changes) return {.first = first, .count = frames};
  return {.first = offsets[first], .count = offsets[first + frames] - offsets[first]};
}

CaseReader::CaseReader(const h5::Handle& file, const std::string& group)
    : group_(h5::open(file, group)),
      times_(h5::read<double>(h5::open(group_, "time"))),
      steps_(h5::read<Index>(h5::open(group_, "step"))) {
  for (const std::string& name : h5::members(group_, "fields")) sets_.push_back(describe_set(name));
  // Lines come first, so that their cells keep their numbers with or without probes; walls come
  // last.
  std::ranges::stable_sort(sets_, {}, [](const StoredSet& set) {
    return std::pair(set.cell, set.name.ends_with("walls"));
  });
  for (const std::string& name : h5::members(group_, "series")) {
    series_.push_back(describe("series", name, 1));
  }
}

StoredArray CaseReader::describe(const std::string& folder, const std::string& name,
                                 int leading_axes) const {
  const std::string path = folder + '/' + name;
  const h5::Handle dataset = h5::open(group_, path);
  const Shape shape = h5::shape_of(dataset);
  return {.name = name,
          .path = path,
          .scalar = h5::scalar_of(dataset),
          .components = product({shape.begin() + leading_axes, shape.end()}),
          .is_constant = folder.starts_with("constants")};
}

StoredSet CaseReader::describe_set(const std::string& name) const {
  const std::string folder = "fields/" + name;
  const h5::Handle fields = h5::open(group_, folder);
  StoredSet set;
  set.name = name;
  set.cell = h5::get_text(fields, "cell");
  set.points = split(h5::get_text(fields, "points"), ',');
  set.count_changes = h5::exists(fields, "offsets");
  for (const std::string& field : h5::members(group_, folder)) {
    if (field != "offsets")
      set.arrays.push_back(describe(folder, field, set.count_changes ? 1 : 2));
  }
  if (set.count_changes) {
    set.offsets = h5::read<Index>(h5::open(fields, "offsets"));
  } else {
    const Index count = h5::shape_of(h5::open(group_, set.arrays.front().path)).at(1);
    for (Index frame = 0; frame <= std::ssize(times_); ++frame)
      set.offsets.push_back(frame * count);
  }
  const std::string constants = "constants/" + name;
  for (const std::string& constant : h5::members(group_, constants)) {
    if (std::ranges::find(set.points, constant) != set.points.end()) {
      set.arrays.push_back(describe(constants, constant, 1));
    }
  }
  return set;
}

std::vector<StoredSet> CaseReader::sets_without_fields() const {
  std::vector<StoredSet> sets;
  for (const std::string& name : h5::members(group_, "constants")) {
    const std::string folder = "constants/" + name;
    const h5::Handle constants = h5::open(group_, folder);
    if (!h5::has_attribute(constants, "points")) continue;
    StoredSet& set = sets.emplace_back();
    set.name = name;
    set.cell = h5::get_text(constants, "cell");
    set.points = split(h5::get_text(constants, "points"), ',');
    if (!is_connected(set)) {
      for (const std::string& point : set.points) set.arrays.push_back(describe(folder, point, 1));
    }
    const std::string rows = is_connected(set) ? connectivity_name : set.points.front();
    const Index count = h5::shape_of(h5::open(constants, rows)).front();
    for (Index frame = 0; frame <= std::ssize(times_); ++frame) {
      set.offsets.push_back(frame * count);
    }
  }
  return sets;
}

std::vector<StoredSet> CaseReader::still_sets() const {
  std::vector<StoredSet> sets = sets_without_fields();
  std::erase_if(sets, is_connected);
  return sets;
}

std::vector<StoredSet> CaseReader::connected_sets() const {
  std::vector<StoredSet> sets = sets_without_fields();
  sets.insert(sets.begin(), sets_.begin(), sets_.end());
  std::erase_if(sets, [](const StoredSet& set) { return !is_connected(set); });
  return sets;
}

const StoredSet* CaseReader::nodes_of(const StoredSet& connected) const {
  const auto nodes = std::ranges::find(sets_, node_set(connected), &StoredSet::name);
  return nodes != sets_.end() && nodes->is_drawable() ? &*nodes : nullptr;
}

std::vector<Index> CaseReader::connectivity(const StoredSet& connected) const {
  return h5::read<Index>(h5::open(group_, "constants/" + connected.name + '/' + connectivity_name));
}

std::vector<double> CaseReader::read(const StoredSet& set, const StoredArray& array,
                                     Index frame) const {
  const h5::Rows rows = set.rows(array, frame, 1);
  return h5::read<double>(h5::open(group_, array.path), rows.first, rows.count);
}

std::vector<double> CaseReader::read(const StoredArray& series) const {
  return h5::read<double>(h5::open(group_, series.path));
}

}  // namespace lissom::store
