#pragma once

#include <functional>
#include <memory>
#include <string>

#include "scene/element_mesh.hpp"

namespace lissom::scene {

/// What `make` returned for this name, with its hash set, if the process still remembers it. Of
/// threads that ask at once, one makes it. An InputError is remembered too, since a sweep that
/// draws again would repeat a mesher's failure a hundred times.
std::shared_ptr<const PlacedMesh> cached_mesh(const std::string& name,
                                              const std::function<PlacedMesh()>& make);

}  // namespace lissom::scene
