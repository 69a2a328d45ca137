#pragma once

// Stiff penalties and smooth Coulomb friction, during the Newton iterations of one step.

#include <map>

#include "solvers/implicit_rod/gaps.hpp"

namespace lissom::implicit_rod {

class Contacts {
 public:
  /// `scales` are by rod the forces [N] that the penalties were sized for in the last step. They
  /// are kept up to date. All arguments but the state must outlive it.
  Contacts(const Tables& tables, const Problem& problem, const rod::State& start,
           std::span<double> scales);

  /// Sizes the penalties for forces by rod [N]. Within a step they soften only at first.
  void resize(std::span<const double> forces, bool first);

  /// The vertices that add() may join.
  Links links() const;
  /// Adds friction, and the touches that are taken to be closed after the step.
  void add(const rod::State& state, LinearSystem& system, Unknowns& right) const;
  /// Takes those to be closed that the step would close, to first order. Returns whether that
  /// changes any.
  bool revise(const rod::State& state, const Unknowns& step);
  /// Opens those that are apart and that the step would have to pull shut. Returns whether there
  /// are any.
  bool release(const Unknowns& step);

  // These take the step of the last revise().

  /// The largest share of it that lets no centreline cross another, or a surface.
  double safe_share(const rod::State& state, const Unknowns& step) const;
  /// A share of it, up to `most`, in which no edge rocks back and forth over a flat part of a body.
  double steady_share(const rod::State& state, const Unknowns& step, double most) const;
  /// What a share of it adds to the energy that it minimises [J].
  double work(const rod::State& from, const rod::State& to, const Unknowns& step,
              double share) const;
  /// Whether it leaves the normal forces, on which friction and stability depend, as they are.
  bool settled(const Unknowns& step) const;
  void accept(const rod::State& from, const rod::State& to, const Unknowns& step, double share);

  /// Whether the obstacles have yet to reach their places.
  bool driving() const { return driven_ < 1; }
  /// Whether something presses that did not at the start.
  bool struck() const;

 private:
  struct Touch {
    Gap gap;
    /// Normal [N].
    double force = 0;
    /// The normal force that bounds the friction, and how far it last was from `force` [N].
    double load = 0;
    double misfit = 0;
    /// The share of a misfit that an iteration mends.
    double gain = 1;
    /// How far the last iteration moved it along its edge, as a share of that.
    double drift = 0;
    /// The friction over its bound, which Newton's method treats as an unknown.
    Vector drag;
    double friction = 0;
    bool closed = false;
    bool linked = false;
    bool pressed_at_start = false;
  };

  Touch& insert(const Pair& pair, const Gap& gap);
  double scale(const Gap& gap) const;
  double stiffness(const Gap& gap) const;
  double force_after(const Touch& touch, const Unknowns& step) const;
  void follow_force(Touch& touch) const;
  Vector slip(const Gap& gap, const rod::State& state) const;
  void add_friction(const Touch& touch, const rod::State& state, Block& block,
                    Unknowns& right) const;

  const Tables& tables_;
  const Problem& problem_;
  const rod::State start_;
  std::span<double> scales_;
  Gaps gaps_;
  std::map<Pair, Touch> touches_;
  /// All that the step of the last revise() brings near each other.
  std::vector<Pair> near_;
  /// The share of their way that the obstacles have gone.
  double driven_;
  int iterations_ = 0;
};

}  // namespace lissom::implicit_rod
