#include "store/vtk_view.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "store/case_reader.hpp"
#include "store/connected.hpp"

namespace lissom::store {
namespace {

/// VTK's numbers for cells of one to four corners.
constexpr std::array<std::uint8_t, 4> vtk_types{1, 3, 5, 10};

/// What the third coordinate of a plane shows. It is never written, so it takes no room.
constexpr const char* zeros_path = "VTKHDF/Zeros";

using Sets = std::vector<const StoredSet*>;

Index points_of(const StoredSet& set, Index frame) {
  return is_connected(set) ? 0 : set.count(frame) * std::ssize(set.points);
}

/// The nodes of other sets' cells are no cells themselves.
Index cells_of(const StoredSet& set, const Sets& sets, Index frame) {
  const auto uses = [&](const StoredSet* other) {
    return is_connected(*other) && node_set(*other) == set.name;
  };
  return std::ranges::any_of(sets, uses) ? 0 : set.count(frame);
}

/// Consecutive frames with equal counts. They share one topology, and one mapping of each array.
struct Run {
  Index first_frame = 0;
  Index frames = 0;
  /// In each frame.
  Index points = 0;
  Index cells = 0;
  Index ids = 0;
  /// In all earlier frames.
  Index points_before = 0;
  Index cells_before = 0;
};

std::vector<Run> find_runs(const Sets& sets, Index frames) {
  std::vector<Run> runs;
  Index points_before = 0;
  Index cells_before = 0;
  for (Index frame = 0; frame < frames; ++frame) {
    const auto changes = [&](const StoredSet* set) {
      return set->count(frame) != set->count(frame - 1);
    };
    if (frame == 0 || std::ranges::any_of(sets, changes)) {
      runs.push_back({frame, 0, 0, 0, 0, points_before, cells_before});
      for (const StoredSet* set : sets) {
        const Index cells = cells_of(*set, sets, frame);
        runs.back().points += points_of(*set, frame);
        runs.back().cells += cells;
        runs.back().ids += cells * corners_of(*set);
      }
    }
    ++runs.back().frames;
    points_before += runs.back().points;
    cells_before += runs.back().cells;
  }
  return runs;
}

/// A list of known length that is written as it grows, since it may not fit in memory.
template <class T>
class Stream {
 public:
  Stream(const h5::Handle& parent, const std::string& path, Index length)
      : dataset_(h5::create_dataset(parent, path, scalar_of<T>(), {length})) {}

  void add(T value) {
    constexpr std::size_t most_held = std::size_t{1} << 16U;
    held_.push_back(value);
    if (held_.size() == most_held) flush();
  }
  void close() {
    flush();
    dataset_.close();
  }

 private:
  void flush() {
    h5::write_rows(dataset_, scalar_of<T>(), written_, std::ssize(held_), held_.data());
    written_ += std::ssize(held_);
    held_.clear();
  }

  h5::Handle dataset_;
  std::vector<T> held_;
  Index written_ = 0;
};

/// Where the points of a set, or the nodes of a connected one, begin in a frame.
Index first_point_of(const StoredSet& set, const Sets& sets, Index frame) {
  const std::string owner = is_connected(set) ? node_set(set) : set.name;
  Index first = 0;
  for (auto other = sets.begin(); (*other)->name != owner; ++other) {
    first += points_of(**other, frame);
  }
  return first;
}

/// Unless it is connected, a set of n cells takes n points for each of its point arrays, one array
/// after the other.
void write_topology(const h5::Handle& vtk, const CaseReader& stored, const Sets& sets,
                    const std::vector<Run>& runs) {
  std::vector<Index> points;
  std::vector<Index> cells;
  std::vector<Index> ids;
  for (const Run& run : runs) {
    points.push_back(run.points);
    cells.push_back(run.cells);
    ids.push_back(run.ids);
  }
  h5::write(vtk, "NumberOfPoints", points);
  h5::write(vtk, "NumberOfCells", cells);
  h5::write(vtk, "NumberOfConnectivityIds", ids);

  const Index all_cells = std::reduce(cells.begin(), cells.end());
  Stream<Index> connectivity(vtk, "Connectivity", std::reduce(ids.begin(), ids.end()));
  Stream<Index> offsets(vtk, "Offsets", all_cells + std::ssize(runs));
  Stream<std::uint8_t> types(vtk, "Types", all_cells);
  for (const Run& run : runs) {
    offsets.add(0);
    Index written = 0;
    for (const StoredSet* set : sets) {
      const Index count = cells_of(*set, sets, run.first_frame);
      const Index corners = corners_of(*set);
      const Index first = first_point_of(*set, sets, run.first_frame);
      const std::vector<Index> nodes =
          is_connected(*set) ? stored.connectivity(*set) : std::vector<Index>{};
      for (Index cell = 0; cell < count; ++cell) {
        for (Index k = 0; k < corners; ++k) {
          connectivity.add(first + (nodes.empty() ? k * count + cell : nodes[cell * corners + k]));
        }
        written += corners;
        offsets.add(written);
        types.add(vtk_types.at(corners - 1));
      }
    }
  }
  connectivity.close();
  offsets.close();
  types.close();
}

bool is_planar(const StoredSet& set) {
  return !set.points.empty() && !is_connected(set) && set.find(set.points.front())->components == 2;
}

struct View {
  Scalar scalar = Scalar::float32;
  Index components = 1;
  bool on_cells = false;
  std::vector<h5::Mapping> mappings;

  /// Shows an array from row `first` of each frame of a run. In a plane, a pair gains a zero.
  void map(const StoredSet& set, const StoredArray& array, const Run& run, Index first) {
    if (scalar != Scalar::float64) scalar = array.scalar;
    const bool padded = array.components == 2 && is_planar(set);
    components = padded ? 3 : array.components;
    const Index stride = std::max<Index>(on_cells ? run.cells : run.points, 1);
    const Index start = (on_cells ? run.cells_before : run.points_before) + first;
    const Index count = set.count(run.first_frame);
    const Index together = array.is_constant ? 1 : run.frames;
    for (Index k = 0; k < run.frames; k += together) {
      mappings.push_back({.source = array.path,
                          .from = set.rows(array, run.first_frame + k, together),
                          .to = {start + k * stride, count, stride, together},
                          .columns = padded ? 2 : 0});
    }
    if (!padded) return;
    mappings.push_back({.source = zeros_path,
                        .from = {0, count * run.frames},
                        .to = {start, count, stride, run.frames},
                        .first_column = 2,
                        .columns = 1});
  }
};

/// By their paths in the VTKHDF group.
std::map<std::string, View> plan_views(const Sets& sets, const std::vector<Run>& runs) {
  std::map<std::string, View> views;
  for (const Run& run : runs) {
    Index first_point = 0;
    Index first_cell = 0;
    for (const StoredSet* set : sets) {
      const bool on_cells = set->cell != "vertex";
      for (const StoredArray& array : set->arrays) {
        if (set->is_point(array)) continue;
        View& view = views[(on_cells ? "CellData/" : "PointData/") + array.name];
        view.on_cells = on_cells;
        view.map(*set, array, run, on_cells ? first_cell : first_point);
      }
      first_cell += cells_of(*set, sets, run.first_frame);
      if (is_connected(*set)) continue;
      for (const std::string& name : set->points) {
        views["Points"].map(*set, *set->find(name), run, first_point);
        first_point += set->count(run.first_frame);
      }
    }
  }
  return views;
}

void write_steps(const h5::Handle& steps, const std::vector<double>& times,
                 const std::vector<Run>& runs, const std::map<std::string, View>& views) {
  std::vector<Index> topology;
  std::vector<Index> stored_cells;
  std::vector<Index> stored_ids;
  std::vector<Index> first_point;
  std::vector<Index> first_cell;
  Index cells = 0;
  Index ids = 0;
  for (const Run& run : runs) {
    for (Index k = 0; k < run.frames; ++k) {
      topology.push_back(&run - runs.data());
      stored_cells.push_back(cells);
      stored_ids.push_back(ids);
      first_point.push_back(run.points_before + k * run.points);
      first_cell.push_back(run.cells_before + k * run.cells);
    }
    cells += run.cells;
    ids += run.ids;
  }
  const Index frames = std::ssize(times);
  h5::set_number(steps, "NSteps", frames);
  h5::write(steps, "Values", times);
  h5::write(steps, "NumberOfParts", std::vector<Index>(frames, 1));
  h5::write(steps, "PartOffsets", topology);
  h5::write(steps, "PointOffsets", first_point);
  h5::write(steps, "CellOffsets", stored_cells, {frames, 1});
  h5::write(steps, "ConnectivityIdOffsets", stored_ids, {frames, 1});
  for (const auto& [path, view] : views) {
    const std::size_t slash = path.find('/');
    if (slash == std::string::npos) continue;
    h5::write(steps, std::string(path).insert(slash, "Offsets"),
              view.on_cells ? first_cell : first_point);
  }
}

}  // namespace

void add_vtk_view(const h5::Handle& file) {
  const CaseReader stored(file, ".");
  Sets sets;
  for (const StoredSet& set : stored.sets()) {
    if (set.is_drawable()) sets.push_back(&set);
  }
  const std::vector<StoredSet> connected = stored.connected_sets();
  for (const StoredSet& set : connected) {
    if (stored.nodes_of(set) != nullptr) sets.push_back(&set);
  }
  const std::vector<StoredSet> still = stored.still_sets();
  for (const StoredSet& set : still) sets.push_back(&set);
  if (sets.empty() || stored.times().empty()) return;

  const h5::Handle vtk = h5::create_group(file, vtk_group);
  constexpr std::array<Index, 2> version{2, 0};
  h5::set_numbers(vtk, "Version", Scalar::int64, {2}, version.data());
  h5::set_fixed_text(vtk, "Type", "UnstructuredGrid");  // VTK 9.3 reads no other kind of text.

  const std::vector<Run> runs = find_runs(sets, std::ssize(stored.times()));
  const std::map<std::string, View> views = plan_views(sets, runs);
  write_topology(vtk, stored, sets, runs);
  write_steps(h5::create_group(vtk, "Steps"), stored.times(), runs, views);
  const Run& last = runs.back();
  const Index all_points = last.points_before + last.frames * last.points;
  if (std::ranges::any_of(sets, [](const StoredSet* set) { return is_planar(*set); })) {
    h5::create_dataset(file, zeros_path, Scalar::uint8, {all_points, 1}).close();
  }
  for (const auto& [path, view] : views) {
    Shape shape{view.on_cells ? last.cells_before + last.frames * last.cells : all_points};
    if (view.components > 1) shape.push_back(view.components);
    h5::create_view(file, std::string(vtk_group) + '/' + path, view.scalar, shape, view.mappings);
  }
}

}  // namespace lissom::store
