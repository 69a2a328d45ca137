#pragma once

#include "exec/algorithms.hpp"
#include "solvers/pbf/contact.hpp"

namespace lissom::pbf {

/// The tank and the obstacles of a scene, and their particles in the first slots. Every rank has
/// all of them.
template <class Real, class Space>
class Solids {
 public:
  /// The scene and the slots must outlive it.
  Solids(Space space, const Scene& scene, const Walls& walls, const Cells& cells,
         Slots<Real, Space>& slots);

  /// Moves what moves. The slots of the fluid are then to be filled anew.
  void pose(double time);

  Contact<Real, Space> contact() const;
  /// Whether there is more to contact than a box that stands still.
  bool has_contact() const { return bodies_.size() > 1 || tank_moves_; }
  Index moving_particles() const { return moving_.size(); }

 private:
  void pose_bodies(double time);
  /// Sorts their images into the slots from `first` on, and returns the end of those.
  Index place(const Buffer<WallParticle<Real>, Space>& particles, Index first);

  Space space_;
  const Scene& scene_;
  Cells cells_;
  Slots<Real, Space>& slots_;
  bool tank_moves_;
  Buffer<Body<Real>, Space> bodies_;
  Buffer<float, Space> samples_;
  Buffer<WallParticle<Real>, Space> moving_;
  Buffer<Key, Space> keys_;
  Buffer<Index, Space> order_;
  Buffer<Index, Space> found_{1};
  Scratch<Space> scratch_;
};

}  // namespace lissom::pbf
