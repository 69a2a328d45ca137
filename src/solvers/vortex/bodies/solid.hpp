#pragma once

// Keeps points out of a body.

#include <cmath>
#include <vector>

#include "exec/span.hpp"
#include "geometry/nearest_point.hpp"
#include "solvers/vortex/bodies/body.hpp"

namespace lissom::vortex::walls {

/// A face in the body's frame.
template <class Real>
struct Facet {
  Vec3<Real> center;
  /// Of the ball about the centre that holds it.
  Real radius = 0;
  Vec3<Real> corners[3];
  /// By place, as in OnTriangle. At a side or a corner it is the mean of the faces there, weighted
  /// by angle, which tells inside from outside however sharp the crease.
  Vec3<Real> normals[geometry::triangle_places];
};

template <class Real>
std::vector<Facet<Real>> facets_of(const Body& body);

template <class Real>
struct Contact {
  Vec3<Real> point;
  /// A unit vector.
  Vec3<Real> outwards;
  /// Negative inside.
  Real distance = 0;
};

template <class Real, class Space>
struct Solid {
  geometry::Pose<Real> pose;
  Span<const Facet<Real>, Space> facets;
  /// A ball that holds the body, in its frame.
  Vec3<Real> center;
  Real radius = 0;

  HOST_DEVICE bool may_be_within(Real distance, const Vec3<Real>& local) const {
    return norm(local - center) < radius + distance;
  }

  HOST_DEVICE Contact<Real> contact(const Vec3<Real>& local) const {
    geometry::OnTriangle<Real> nearest{facets[0].corners[0], 0};
    Index face = 0;
    Real distance = norm(local - nearest.point);
    for (Index f = 0; f < facets.size(); ++f) {
      const Facet<Real>& facet = facets[f];
      const Real reach = distance + facet.radius;
      if (dot(local - facet.center, local - facet.center) > reach * reach) continue;
      const geometry::OnTriangle<Real> found = geometry::nearest_on_triangle(
          local, facet.corners[0], facet.corners[1], facet.corners[2]);
      if (norm(local - found.point) >= distance) continue;
      nearest = found;
      face = f;
      distance = norm(local - found.point);
    }
    const Vec3<Real> normal = facets[face].normals[nearest.place];
    if (dot(local - nearest.point, normal) < 0) distance = -distance;
    // Very near the surface, the offset's direction is lost in rounding.
    const bool touches = std::fabs(distance) < Real(1e-3) * facets[face].radius;
    return {nearest.point, touches ? normal : (local - nearest.point) / distance, distance};
  }
};

template <class Real, class Space>
struct PushOut {
  Solid<Real, Space> solid;
  Span<Vec3<Real>, Space> points;
  /// [m]
  Real clearance = 0;

  HOST_DEVICE void operator()(Index i) const {
    Vec3<Real> local = solid.pose.to_body(points[i]);
    // In a hollow corner, leaving one wall can leave the point near the next.
    for (int wall = 0; wall < 3 && solid.may_be_within(clearance, local); ++wall) {
      const Contact<Real> contact = solid.contact(local);
      if (contact.distance >= Real(0.999) * clearance) return;
      local = fma(clearance, contact.outwards, contact.point);
      points[i] = solid.pose.to_world(local);
    }
  }
};

template <class Real, class Space>
struct IsInside {
  Solid<Real, Space> solid;
  Span<const Vec3<Real>, Space> points;

  HOST_DEVICE bool operator()(Index i) const {
    const Vec3<Real> local = solid.pose.to_body(points[i]);
    return solid.may_be_within(0, local) && solid.contact(local).distance < 0;
  }
};

}  // namespace lissom::vortex::walls
