#pragma once

#include <vector>

#include "base/index.hpp"
#include "math/vec3.hpp"

namespace lissom::geometry {

/// A polygon at z = 0, in either direction. It returns from its last point to its first.
using Loop = std::vector<Vec3<double>>;
using Loops = std::vector<Loop>;

/// A piece of a 2D body: its border, and then its holes.
using Patch = std::vector<Loop>;

double enclosed_area(const Loop& loop);

/// What lies within an odd number of the loops, with only the points that elements of `size` need:
/// a border moves by about size / 100, and less in a small or thin loop. Throws an InputError,
/// whose message follows the name of the outline, for loops that cross, touch or enclose nothing.
std::vector<Patch> patches_of(const Loops& loops, double size);

}  // namespace lissom::geometry
