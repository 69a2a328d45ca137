#pragma once

#include <optional>

#include "geometry/element_mesh.hpp"

namespace lissom::geometry {

/// The first element whose volume is no more than rounding leaves of zero, or is not finite.
std::optional<Index> first_flat_element(const ElementMesh& mesh);

struct Repairs {
  Index turned = 0;
  Index repeated = 0;
  Index unused_nodes = 0;
};

/// Turns inverted elements, and drops repeated ones and unused nodes. The rest keep their order.
Repairs tidy(ElementMesh& mesh);

/// How many sets of elements share no node with one another, in a mesh without unused nodes.
Index count_pieces(const ElementMesh& mesh);

}  // namespace lissom::geometry
