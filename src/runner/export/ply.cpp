#include "formats/ply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "geometry/element_mesh.hpp"
#include "runner/export/writers.hpp"
#include "store/connected.hpp"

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

/// What shows of a connected set: its lines, its triangles, or the outside of its tetrahedra.
struct Skin {
  store::StoredSet set;
  /// A line has -1 last.
  std::vector<geometry::BoundaryFace> pieces;
};

Skin skin_of(const store::CaseReader& stored, const store::StoredSet& set) {
  const std::vector<Index> nodes = stored.connectivity(set);
  const Index corners = store::corners_of(set);
  Skin skin{set, {}};
  geometry::ElementMesh solid;
  solid.nodes.resize(stored.nodes_of(set)->count(0));
  for (Index cell = 0; cell < std::ssize(nodes) / corners; ++cell) {
    geometry::Element element{-1, -1, -1, -1};
    std::copy_n(nodes.begin() + cell * corners, corners, element.begin());
    if (corners == 4) {
      solid.elements.push_back(element);
    } else {
      skin.pieces.push_back({{element[0], element[1], element[2]}, cell});
    }
  }
  if (corners == 4) skin.pieces = geometry::boundary_faces(solid);
  return skin;
}

/// Each face has the fields of its cell. The nodes are the vertices from `first` on.
void add_skin(formats::PlyMesh& mesh, const store::CaseReader& stored, const Skin& skin,
              Index frame, Index first) {
  const std::size_t earlier = mesh.faces.size();
  for (const auto& [nodes, cell] : skin.pieces) {
    if (nodes[2] < 0) {
      mesh.edges.push_back({first + nodes[0], first + nodes[1]});
    } else {
      mesh.faces.push_back({first + nodes[0], first + nodes[1], first + nodes[2]});
    }
  }
  if (mesh.faces.size() == earlier) return;
  for (const store::StoredArray& array : skin.set.arrays) {
    const std::vector<double> values = stored.read(skin.set, array, frame);
    for (Index c = 0; c < array.components; ++c) {
      std::vector<double> shown(earlier, std::nan(""));
      for (const auto& face : skin.pieces)
        shown.push_back(values[face.element * array.components + c]);
      mesh.face_properties.push_back(
          {component_name(array, c), array.scalar == store::Scalar::float32, std::move(shown)});
    }
  }
  for (auto& property : mesh.face_properties)
    property.values.resize(mesh.faces.size(), std::nan(""));
}

formats::PlyMesh mesh_of(const store::CaseReader& stored, const std::vector<store::StoredSet>& sets,
                         const std::vector<Skin>& skins, Index frame, const std::string& comment) {
  formats::PlyMesh mesh;
  mesh.comment = comment;
  const auto vertices_of = [&](const store::StoredSet& set) {
    return set.is_drawable() ? set.count(frame) * std::ssize(set.points) : 0;
  };
  for (const store::StoredSet& set : sets) mesh.vertices += vertices_of(set);
  Index first = 0;
  for (const store::StoredSet& set : sets) {
    if (set.is_drawable()) add_set(mesh, stored, set, frame, first);
    for (const Skin& skin : skins) {
      if (store::node_set(skin.set) == set.name) add_skin(mesh, stored, skin, frame, first);
    }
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
    std::vector<Skin> skins;
    for (const store::StoredSet& set : stored.connected_sets()) {
      if (stored.nodes_of(set) != nullptr && !stored.times().empty())
        skins.push_back(skin_of(stored, set));
    }
    for (Index frame = 0; frame < std::ssize(stored.times()); ++frame, ++files) {
      const std::string when =
          fmt::format("step {} time {}", stored.steps()[frame], stored.times()[frame]);
      write_file(folder / fmt::format("frame-{:06}.ply", frame),
                 formats::ply_bytes(mesh_of(stored, stored.sets(), skins, frame, when)));
    }
    for (const store::StoredSet& set : stored.still_sets()) {
      write_file(folder / (set.name + ".ply"),
                 formats::ply_bytes(mesh_of(stored, {set}, {}, 0, "at all times")));
    }
  });
  return fmt::format("{} in {}", counted(files, "frame"), out.string());
}

}  // namespace lissom::runner
