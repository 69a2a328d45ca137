#include "store/vtk_view.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "store/case_reader.hpp"

namespace lissom::store {
namespace {

constexpr std::uint8_t vtk_vertex = 1;
constexpr std::uint8_t vtk_line = 3;

using Sets = std::vector<const StoredSet*>;

/// Consecutive frames with equal counts. They share one topology, and one mapping of each array.
struct Run {
  Index first_frame = 0;
  Index frames = 0;
  /// In each frame. Every cell has points of its own, so there are as many ids as points.
  Index points = 0;
  Index cells = 0;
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
      runs.push_back({frame, 0, 0, 0, points_before, cells_before});
      for (const StoredSet* set : sets) {
        runs.back().cells += set->count(frame);
        runs.back().points += set->count(frame) * std::ssize(set->points);
      }
    }
    ++runs.back().frames;
    points_before += runs.back().points;
    cells_before += runs.back().cells;
  }
  return runs;
}

/// A set of n cells takes n points for each of its point arrays, one array after the other.
void write_topology(const h5::Handle& vtk, const Sets& sets, const std::vector<Run>& runs) {
  std::vector<Index> points;
  std::vector<Index> cells;
  std::vector<Index> connectivity;
  std::vector<Index> offsets;
  std::vector<std::uint8_t> types;
  for (const Run& run : runs) {
    points.push_back(run.points);
    cells.push_back(run.cells);
    offsets.push_back(0);
    Index first_point = 0;
    for (const StoredSet* set : sets) {
      const Index count = set->count(run.first_frame);
      const Index corners = std::ssize(set->points);
      for (Index cell = 0; cell < count; ++cell) {
        for (Index k = 0; k < corners; ++k) connectivity.push_back(first_point + k * count + cell);
        offsets.push_back(offsets.back() + corners);
        types.push_back(set->cell == "line" ? vtk_line : vtk_vertex);
      }
      first_point += count * corners;
    }
  }
  h5::write(vtk, "NumberOfPoints", points);
  h5::write(vtk, "NumberOfCells", cells);
  h5::write(vtk, "NumberOfConnectivityIds", points);
  h5::write(vtk, "Connectivity", connectivity);
  h5::write(vtk, "Offsets", offsets);
  h5::write(vtk, "Types", types);
}

struct View {
  Scalar scalar = Scalar::float64;
  Index components = 1;
  bool on_cells = false;
  std::vector<h5::Mapping> mappings;

  /// Shows an array from row `first` of each frame of a run.
  void map(const StoredSet& set, const StoredArray& array, const Run& run, Index first) {
    scalar = array.scalar;
    components = array.components;
    const Index stride = std::max<Index>(on_cells ? run.cells : run.points, 1);
    const Index start = (on_cells ? run.cells_before : run.points_before) + first;
    const Index together = array.is_constant ? 1 : run.frames;
    for (Index k = 0; k < run.frames; k += together) {
      mappings.push_back({array.path,
                          set.rows(array, run.first_frame + k, together),
                          {start + k * stride, set.count(run.first_frame), stride, together}});
    }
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
      for (const std::string& name : set->points) {
        views["Points"].map(*set, *set->find(name), run, first_point);
        first_point += set->count(run.first_frame);
      }
      first_cell += set->count(run.first_frame);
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
    ids += run.points;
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
  if (sets.empty() || stored.times().empty()) return;

  const h5::Handle vtk = h5::create_group(file, vtk_group);
  constexpr std::array<Index, 2> version{2, 0};
  h5::set_numbers(vtk, "Version", Scalar::int64, {2}, version.data());
  h5::set_fixed_text(vtk, "Type", "UnstructuredGrid");  // VTK 9.3 reads no other kind of text.

  const std::vector<Run> runs = find_runs(sets, std::ssize(stored.times()));
  const std::map<std::string, View> views = plan_views(sets, runs);
  write_topology(vtk, sets, runs);
  write_steps(h5::create_group(vtk, "Steps"), stored.times(), runs, views);
  const Run& last = runs.back();
  for (const auto& [path, view] : views) {
    Shape shape{view.on_cells ? last.cells_before + last.frames * last.cells
                              : last.points_before + last.frames * last.points};
    if (view.components > 1) shape.push_back(view.components);
    h5::create_view(file, std::string(vtk_group) + '/' + path, view.scalar, shape, view.mappings);
  }
}

}  // namespace lissom::store
