#pragma once

// The shape of a strand: inextensible elements of constant twist and curvature, joined smoothly.

#include <array>
#include <vector>

#include "math/vec3.hpp"

namespace lissom::strand {

using Vector = Vec3<double>;

/// The tangent, and the section's axes n1 and n2 = tangent x n1.
struct Frame {
  std::array<Vector, 3> axis{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  const Vector& tangent() const { return axis[0]; }
  Vector to_world(const Vector& v) const {
    return fma(v.x, axis[0], fma(v.y, axis[1], v.z * axis[2]));
  }
  Vector to_local(const Vector& v) const {
    return {dot(axis[0], v), dot(axis[1], v), dot(axis[2], v)};
  }
};

/// With n1 towards `director`. If that is zero or along the tangent, n1 is towards z, or else x.
Frame frame_along(const Vector& tangent, const Vector& director = {});

struct Pose {
  Vector position;
  Frame frame;
};

/// `distance` further along an element whose frame turns about its own axes at `rates` [1/m].
Pose advance(const Pose& start, const Vector& rates, double distance);

/// A piecewise helix.
struct Helix {
  Pose root;
  /// Of each element, above zero [m].
  std::vector<double> lengths;
  /// The coordinates q: for each element the rates of turn about the tangent, n1 and n2 [1/m].
  std::vector<double> curvatures;

  int elements() const { return static_cast<int>(lengths.size()); }
  int coordinates() const { return 3 * elements(); }
  double length() const;
  Vector rates(int element) const {
    return {curvatures[3 * element], curvatures[3 * element + 1], curvatures[3 * element + 2]};
  }
  void append(double length, const Vector& rates);
};

/// At an arc length from the root. Beyond the ends, the first and last elements go on.
Pose pose_at(const Helix& helix, double distance);

/// At the `edges` + 1 places that cut it evenly. Time is linear in edges plus elements.
void sample_evenly(const Helix& helix, int edges, std::vector<Pose>& poses);

}  // namespace lissom::strand
