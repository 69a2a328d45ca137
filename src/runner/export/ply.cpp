#include "formats/ply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "runner/export/writers.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

/// Sets one component of an array as a property of the vertices from `first` on.
void fill(formats::PlyMesh& mesh, const std::string& name, Index first,
          const store::StoredArray& array, const std::vector<double>& values, Index component) {
  auto property = std::ranges::find(mesh.properties, name, &formats::PlyProperty::name);
  if (property == mesh.properties.end()) {
    property = mesh.properties.insert(property, {name, array.scalar == store::Scalar::float32,
                                                 std::vector(mesh.vertices, std::nan(""))});
  }
  for (Index i = 0; i < std::ssize(values) / array.components; ++i) {
    property->values[first + i] = values[i * array.components + component];
  }
}

/// Viewers show the properties of vertices only, so a line's fields go to both its ends.
void add_set(formats::PlyMesh& mesh, const store::CaseReader& stored, const store::StoredSet& set,
             Index frame, Index first) {
  const Index count = set.count(frame);
  for (Index corner = 0; corner < std::ssize(set.points); ++corner) {
    const store::StoredArray& points = *set.find(set.points[corner]);
    const std::vector<double> values = stored.read(set, points, frame);
    for (Index c = 0; c < points.components; ++c) {
      fill(mesh, std::string(1, "xyz"[c]), first + corner * count, points, values, c);
    }
    // Readers ask for a z, so planar points lie in z = 0.
    if (points.components == 2)
      fill(mesh, "z", first + corner * count, points, std::vector<double>(values.size()), 0);
  }
  for (const store::StoredArray& array : set.arrays) {
    if (set.is_point(array)) continue;
    const std::vector<double> values = stored.read(set, array, frame);
    for (Index corner = 0; corner < std::ssize(set.points); ++corner) {
      for (Index c = 0; c < array.components; ++c) {
        fill(mesh, component_name(array, c), first + corner * count, array, values, c);
      }
    }
  }
  for (Index i = 0; set.cell == "line" && i < count; ++i)
    mesh.edges.push_back({first + i, first + count + i});
}

formats::PlyMesh mesh_of(const store::CaseReader& stored, const std::vector<store::StoredSet>& sets,
                         Index frame, const std::string& comment) {
  formats::PlyMesh mesh;
  mesh.comment = comment;
  const auto vertices_of = [&](const store::StoredSet& set) {
    return set.is_drawable() ? set.count(frame) * std::ssize(set.points) : 0;
  };
  for (const store::StoredSet& set : sets) mesh.vertices += vertices_of(set);
  Index first = 0;
  for (const store::StoredSet& set : sets) {
    if (set.is_drawable()) add_set(mesh, stored, set, frame, first);
    first += vertices_of(set);
  }
  if (mesh.properties.empty())
    throw InputError("there is nothing to draw: output.fields left the positions out");
  return mesh;
}

}  // namespace

std::string export_ply(const std::vector<StoredCase>& cases, const fs::path& out, bool by_case) {
  Index files = 0;
  for_each_case(cases, [&](Index number, const store::CaseReader& stored) {
    const fs::path folder = by_case ? out / fmt::format("case-{:06}", number) : out;
    fs::create_directories(folder);
    for (Index frame = 0; frame < std::ssize(stored.times()); ++frame, ++files) {
      const std::string when =
          fmt::format("step {} time {}", stored.steps()[frame], stored.times()[frame]);
      write_file(folder / fmt::format("frame-{:06}.ply", frame),
                 formats::ply_bytes(mesh_of(stored, stored.sets(), frame, when)));
    }
    for (const store::StoredSet& set : stored.still_sets()) {
      write_file(folder / (set.name + ".ply"),
                 formats::ply_bytes(mesh_of(stored, {set}, 0, "at all times")));
    }
  });
  return fmt::format("{} in {}", counted(files, "frame"), out.string());
}

}  // namespace lissom::runner
