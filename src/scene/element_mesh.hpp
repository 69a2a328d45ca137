#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/element_mesh.hpp"
#include "scene/dimensions.hpp"

namespace lissom {
class GeneratedFiles;
}

namespace lissom::scene {

struct PlacedMesh {
  /// In metres, where the config puts it.
  geometry::ElementMesh mesh;
  /// Equal for equal nodes, elements and tags, so it can stand for them in a batch key.
  std::string hash;
  /// What was repaired or reduced, for the outline's warnings.
  std::vector<std::string> notes;
};

/// A map of this name: a box, or a file with a mesh, a closed surface or an outline. A kind may
/// add members of its own.
config::Key element_mesh_key(std::string name);

/// A kind calls this in `read` for every case, with `CaseContext::generated`, and keeps the pointer
/// in place of a copy. It needs no cache or broadcast of its own: cases with equal keys share one
/// mesh in memory, and what a mesher makes is made once and kept in the run's folder, where other
/// ranks and later restarts find it. Safe on several threads.
std::shared_ptr<const PlacedMesh> read_element_mesh(const config::Value& key,
                                                    Dimensions& dimensions,
                                                    GeneratedFiles* generated);

}  // namespace lissom::scene
