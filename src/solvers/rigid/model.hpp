#pragma once

// The floor and rigid bodies. docs/rod-contact.md has the method.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "geometry/distance.hpp"
#include "math/symmetric.hpp"

namespace lissom::rigid {

/// Two things that touch have the geometric means of their coefficients.
template <class T>
struct MaterialOf {
  /// Coulomb coefficients, at rest and sliding.
  T friction{};
  T kinetic_friction{};
  /// The rest is for free bodies. The inertia grows with the mass [kg].
  T mass{};
  /// The rates at which velocity and spin decay [1/s].
  T damping{};
  T spin_damping{};
};
using Material = MaterialOf<double>;

/// The solid below z = height [m].
struct Floor {
  double height = 0;
  Material material;
};

/// A driven body follows a rod::Control: its pivot goes to `position`, and it turns at `spin`.
enum class Freedom : unsigned char { fixed, driven, free };

/// A body to add.
struct BodyShape {
  /// Where it is at the start.
  geometry::Shape shape;
  Freedom freedom = Freedom::fixed;
  /// A free body's mass is the density [kg/m^3] times its volume, if the material gives none.
  Material material;
  double density = 0;
  /// Of a driven body [m]. Without one, and for the others, it is the centre of volume.
  std::optional<Vec3<double>> pivot;
  /// Of a free body at the start: [m/s] and [rad/s].
  Vec3<double> velocity;
  Vec3<double> spin;
  /// How many cells of a mesh's distance field span its longest side. A thin mesh gets more.
  int cells = 64;
};

/// A ball within a body that touches its surface. These meet the fields of other bodies.
template <class T>
struct SiteOf {
  static constexpr bool is_constant = true;

  /// In the body's frame [m].
  Vec3<T> center;
  T radius{};
  /// If positive, the ball lies on the circle of this radius about `center` and the body's axis,
  /// on the side of the other body [m].
  T ring{};
};
using Site = SiteOf<double>;

/// The distances of a mesh. Bodies that differ only in place and size share one.
struct Grid {
  /// For the mesh at unit size.
  geometry::DistanceField<double> field;
  /// In cells, with x running fastest.
  std::vector<float> samples;
  std::size_t hash = 0;
};

/// Its frame has its origin at the pivot, and at the start the world's axes.
struct Body {
  Freedom freedom = Freedom::fixed;
  Material material;
  /// In its frame.
  geometry::DistanceField<double> field;
  geometry::Bounds bounds;
  /// Null for a primitive.
  std::shared_ptr<const Grid> grid;
  /// Half of its width where it is narrow [m].
  double thickness = 0;
  /// About the centre of volume, for each unit of mass [m^2].
  Symmetric<double> inertia;
  /// Empty if no other body or floor can meet it. The first `floor_sites` suffice for a plane.
  std::vector<Site> sites;
  int floor_sites = 0;

  /// From a point in its frame. That of a mesh is exact only within reach of what may touch it.
  geometry::Distance<double> distance(const Vec3<double>& point) const;
};

/// What a site last bore: the first guess of the next step.
template <class T>
struct SupportOf {
  /// Divided by the mass that the contact feels [m/s].
  Vec3<T> impulse;
  /// The number of the other body. The floor comes after the last.
  T body{};
};

struct State {
  /// The rotation is that since the start.
  std::vector<geometry::Pose<double>> bodies;
  /// By site, for one body after another. A checkpoint needs them.
  std::vector<SupportOf<double>> supports{};
};

struct Materials {
  Material floor;
  std::vector<Material> bodies;
};

struct Model {
  std::optional<Floor> floor;
  std::vector<Body> bodies;
  State start;

  bool is_empty() const { return !floor && bodies.empty(); }
  int count(Freedom freedom) const {
    int found = 0;
    for (const Body& body : bodies) found += body.freedom == freedom ? 1 : 0;
    return found;
  }
  Materials materials() const {
    Materials all{floor ? floor->material : Material{}, {}};
    for (const Body& body : bodies) all.bodies.push_back(body.material);
    return all;
  }
};

/// `reach` [m] is the largest radius of a rod, or how far else from a mesh distances are needed.
Model make_model(const std::optional<Floor>& floor, std::span<const BodyShape> bodies,
                 double reach);

}  // namespace lissom::rigid
