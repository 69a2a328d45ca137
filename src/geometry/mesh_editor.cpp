#include "geometry/mesh_editor.hpp"

#include <algorithm>
#include <utility>

namespace lissom::geometry {

MeshEditor::MeshEditor(TriangleMesh mesh)
    : mesh_{std::move(mesh.vertices), {}}, faces_at_(mesh_.vertices.size()) {
  mesh_.faces.reserve(mesh.faces.size());
  for (const Face& face : mesh.faces) add_face(face);
}

TriangleMesh MeshEditor::result() const {
  TriangleMesh result = mesh_;
  std::erase_if(result.faces, [](const Face& face) { return face[0] < 0; });
  drop_unused_vertices(result);
  return result;
}

std::vector<Index> MeshEditor::neighbours(Index vertex) const {
  std::vector<Index> result = faces_at_[vertex];
  for (Index& item : result) item = after(item, vertex);
  return result;
}

Index MeshEditor::after(Index face, Index vertex) const {
  const auto [a, b, c] = mesh_.faces[face];
  if (vertex == a) return b;
  return vertex == b ? c : a;
}

Index MeshEditor::face_along(Index from, Index to) const {
  // The centre of a fan can have thousands of faces, so the end with fewer is searched.
  for (const Index f : faces_at_[faces_at_[from].size() <= faces_at_[to].size() ? from : to]) {
    const auto [a, b, c] = mesh_.faces[f];
    if ((a == from && b == to) || (b == from && c == to) || (c == from && a == to)) return f;
  }
  return -1;
}

void MeshEditor::split(Index a, Index b) {
  const Index middle = std::ssize(mesh_.vertices);
  mesh_.vertices.push_back(0.5 * (mesh_.vertices[a] + mesh_.vertices[b]));
  faces_at_.emplace_back();
  for (const auto& [from, to] : {std::pair{a, b}, std::pair{b, a}}) {
    const Index face = face_along(from, to);
    add_face({middle, to, after(face, to)});
    replace_corner(face, to, middle);
  }
}

bool MeshEditor::collapse(Index gone, Index kept) {
  const auto shared =
      std::ranges::count_if(neighbours(gone), [&](Index v) { return face_along(kept, v) >= 0; });
  if (shared != 2 || faces_at_[gone].size() + faces_at_[kept].size() <= 6) return false;
  for (const Index face : {face_along(gone, kept), face_along(kept, gone)}) {
    for (const Index v : mesh_.faces[face]) std::erase(faces_at_[v], face);
    mesh_.faces[face] = {-1, -1, -1};
  }
  while (!faces_at_[gone].empty()) replace_corner(faces_at_[gone].back(), gone, kept);
  return true;
}

bool MeshEditor::flip(Index a, Index b) {
  const Index left = face_along(a, b);
  const Index right = face_along(b, a);
  const Index c = after(left, b);
  const Index d = after(right, a);
  if (c == d || face_along(c, d) >= 0) return false;
  replace_corner(left, b, d);
  replace_corner(right, a, c);
  return true;
}

void MeshEditor::add_face(const Face& face) {
  for (const Index v : face) faces_at_[v].push_back(std::ssize(mesh_.faces));
  mesh_.faces.push_back(face);
}

void MeshEditor::replace_corner(Index face, Index old_vertex, Index new_vertex) {
  std::ranges::replace(mesh_.faces[face], old_vertex, new_vertex);
  std::erase(faces_at_[old_vertex], face);
  faces_at_[new_vertex].push_back(face);
}

}  // namespace lissom::geometry
