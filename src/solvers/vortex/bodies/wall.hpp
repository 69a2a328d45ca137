#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "exec/buffer.hpp"
#include "exec/loops.hpp"
#include "exec/reduce.hpp"
#include "solvers/vortex/bodies/functors.hpp"
#include "solvers/vortex/bodies/lattice.hpp"
#include "solvers/vortex/bodies/solid.hpp"

namespace lissom::vortex::walls {

/// The arrays of one body in a space, and its solve when the rest of the flow is known.
template <class Real, class Space>
class Wall {
  template <class T>
  using Array = Buffer<T, Space>;

 public:
  using Points = Span<const Vec3<Real>, Space>;

  Wall(Space space, const Body& body, const Lattice& lattice)
      : space_(space),
        motion_(body.motion),
        spacing_(body.spacing()),
        least_clearance_(body.has_loops_on_wall() ? 0.25 : 0),
        core_(static_cast<Real>(body.core_radius())),
        bounds_(geometry::bounds_of(body.surface.vertices)),
        tiling_{std::ssize(body.samples), components_of(body.condition) * std::ssize(body.samples)},
        turning_(rounded(turning_velocities(body, lattice), {})),
        matrix_(tiled(least_squares_matrix(body, lattice))),
        samples_(rounded(body.samples, motion_.pivot)),
        normals_(rounded(body.normals, {})),
        local_vertices_(rounded(lattice.vertices, {})),
        edges_(Array<geometry::MeshEdge>::uploaded(lattice.edges)),
        facets_(Array<Facet<Real>>::uploaded(facets_of<Real>(body))),
        vertices_(local_vertices_.size()),
        wanted_(tiling_.columns),
        earlier_(tiling_.columns),
        parts_(tiling_.elements()),
        loops_(tiling_.rows),
        circulations_(edges_.size()),
        sources_(edges_.size()) {}

  Index faces() const { return tiling_.rows; }
  Index matrix_size() const { return tiling_.rows * tiling_.columns; }
  /// [m] For a clearance in units of the spacing.
  Real gap(double clearance) const {
    return static_cast<Real>(std::max(clearance, least_clearance_) * spacing_);
  }
  Real core() const { return core_; }

  Solid<Real, Space> solid(double time) const {
    return {pose_at(time), facets_.span(), vec_cast<Real>(bounds_.center() - motion_.pivot),
            static_cast<Real>(bounds_.diagonal() / 2)};
  }

  /// Moves the loops, and writes where the samples are.
  void place(double time, Span<Vec3<Real>, Space> samples) {
    pose_ = pose_at(time);
    for_each(space_, faces(), PlacePoint<Real, Space>{pose_, samples_.span(), samples});
    for_each(space_, vertices_.size(),
             PlacePoint<Real, Space>{pose_, local_vertices_.span(), vertices_.span()});
  }

  /// Takes two parts of the velocity at the samples, and notes what the condition still lacks.
  void compare(Points flow, Points from_bodies) {
    std::swap(wanted_, earlier_);
    for_each(space_, faces(),
             FindWanted<Real, Space>{pose_, dot(pose_.spin, vec_cast<Real>(motion_.axis)),
                                     turning_.span(), normals_.span(), flow, from_bodies,
                                     wanted_.span()});
  }

  /// Between the last two comparisons.
  Progress<Real> progress(Scratch<Space>& scratch) const {
    return reduce(space_, wanted_.size(),
                  CompareWanted<Real, Space>{wanted_.span(), earlier_.span()}, scratch);
  }

  /// The root mean square of what the last comparison lacked.
  double residual() const {
    double sum = 0;
    for (const double lack : wanted_.download()) sum += lack * lack;
    return std::sqrt(sum / static_cast<double>(faces()));
  }

  /// Gives the loops the strengths that supply what the last comparison lacked.
  void solve() {
    for_each(space_, parts_.size(),
             MultiplyTileRow<Real, Space>{tiling_, matrix_.span(), wanted_.span(), parts_.span()});
    for_each(space_, faces(), SumRow<Real, Space>{tiling_, parts_.span(), loops_.span()});
    for_each(space_, edges_.size(),
             LoadEdge<Real, Space>{edges_.span(), vertices_.span(), loops_.span(),
                                   circulations_.span(), sources_.span()});
  }

  Points vertices() const { return vertices_.span(); }
  Span<const Real, Space> circulations() const { return circulations_.span(); }
  Span<const Source<Real>, Space> sources() const { return sources_.span(); }

  Vec3<double> impulse() const {
    const std::vector<Vec3<Real>> points = local_vertices_.download();
    const std::vector<Real> strengths = circulations_.download();
    const std::vector<geometry::MeshEdge> edges = edges_.download();
    Vec3<double> sum;
    for (std::size_t j = 0; j < edges.size(); ++j) {
      sum +=
          static_cast<double>(strengths[j]) / 2 *
          cross(vec_cast<double>(points[edges[j].start]), vec_cast<double>(points[edges[j].end]));
    }
    // The impulse of closed loops does not depend on the origin.
    return geometry::rotation_cast<double>(pose_.rotation).apply(sum);
  }

 private:
  static Array<Vec3<Real>> rounded(const std::vector<Vec3<double>>& points,
                                   const Vec3<double>& origin) {
    std::vector<Vec3<Real>> result(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) result[i] = vec_cast<Real>(points[i] - origin);
    return Array<Vec3<Real>>::uploaded(result);
  }

  Array<Real> tiled(std::vector<double> by_rows) const {
    std::vector<Real> result(tiling_.elements() * Tiling::width);
    for (Index row = 0; row < tiling_.rows; ++row) {
      for (Index column = 0; column < tiling_.columns; ++column) {
        const Index element = column / Tiling::width * tiling_.padded_rows() + row;
        result[Tiling::place(element, column % Tiling::width)] =
            static_cast<Real>(by_rows[row * tiling_.columns + column]);
      }
    }
    by_rows = std::vector<double>();  // Or three copies would exist at once.
    return Array<Real>::uploaded(result);
  }

  geometry::Pose<Real> pose_at(double time) const {
    const auto [position, rotation, velocity, spin] = motion_.pose(time);
    return {vec_cast<Real>(position), geometry::rotation_cast<Real>(rotation),
            vec_cast<Real>(velocity), vec_cast<Real>(spin)};
  }

  Space space_;

  // Model, in the body's frame.
  geometry::Motion motion_;
  double spacing_;
  /// Closer to loops on the wall, a point would circle their edges.
  double least_clearance_;
  Real core_;
  geometry::Bounds bounds_;
  Tiling tiling_;
  Array<Vec3<Real>> turning_;
  Array<Real> matrix_;
  Array<Vec3<Real>> samples_;
  Array<Vec3<Real>> normals_;
  Array<Vec3<Real>> local_vertices_;
  Array<geometry::MeshEdge> edges_;
  Array<Facet<Real>> facets_;

  // Scratch, from the last solve.
  geometry::Pose<Real> pose_;
  Array<Vec3<Real>> vertices_;
  Array<Real> wanted_;
  Array<Real> earlier_;
  Array<Real> parts_;
  Array<Real> loops_;
  Array<Real> circulations_;
  Array<Source<Real>> sources_;
};

}  // namespace lissom::vortex::walls
