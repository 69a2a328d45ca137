#pragma once

#include "geometry/triangle_mesh.hpp"

namespace lissom::geometry {

/// The side of the equilateral triangles of which `faces` cover `area`.
double even_edge(double area, Index faces);

/// Whether no face has an angle under 12 degrees, or an edge over 2.5 times the mean.
bool is_even(const TriangleMesh& mesh);

/// A closed mesh of about `faces` triangles of one size, with its vertices on the given closed
/// mesh. Creases and corners stay, but details smaller than a triangle are lost. Parts and holes
/// never vanish, so a mesh with very many may keep more faces.
TriangleMesh remesh(const TriangleMesh& mesh, Index faces);

}  // namespace lissom::geometry
