#include "solvers/implicit_rod/contacts.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::implicit_rod {
namespace {

// Both are shares of the distance at which things touch.
/// The overlap under the force that a penalty is sized for.
constexpr double overlap_at_scale = 1e-3;
/// The slip in one step at which friction is 71% of its bound.
constexpr double sticking_slip = 1e-6;

/// Until these have passed, a change that reverses the last is not taken for a cycle.
constexpr int plain_iterations = 10;

/// Of the first side of a gap, against the second.
Vector move_of(const Gap& gap, const Unknowns& step) {
  Vector sum;
  for (int i = 0; i < gap.count; ++i) sum += gap.weights[i] * step.move(gap.vertices[i]);
  return sum;
}

void push(const Gap& gap, const Vector& force, Unknowns& right) {
  for (int i = 0; i < gap.count; ++i) right.add_move(gap.vertices[i], gap.weights[i] * force);
}

/// To first order [m].
double overlap_after(const Gap& gap, const Unknowns& step, double share = 1) {
  return gap.overlap() + share * dot(gap.normal, gap.to_come - move_of(gap, step));
}

Vector tangential(const Gap& gap, const Vector& a) {
  return a - dot(a, gap.normal) / dot(gap.normal, gap.normal) * gap.normal;
}

double smooth_norm(const Gap& gap, const Vector& slip) {
  return std::hypot(norm(slip), sticking_slip * gap.reach);
}

}  // namespace

Contacts::Contacts(const Tables& tables, const Problem& problem, const rod::State& start,
                   std::span<double> scales)
    : tables_(tables),
      problem_(problem),
      start_(start),
      scales_(scales),
      gaps_(tables, problem),
      driven_(gaps_.obstacles_move() ? 0 : 1) {
  for (const Pair& pair : gaps_.near(start, Unknowns(tables.model.rods), driven_)) {
    const Gap gap = gaps_.at(pair, start, driven_);
    if (gap.overlap() <= 0) continue;
    Touch& touch = insert(pair, gap);
    touch.load = touch.force = stiffness(gap) * gap.overlap();
    touch.pressed_at_start = true;
  }
}

Contacts::Touch& Contacts::insert(const Pair& pair, const Gap& gap) {
  Vector slid = -gap.surface_slip;
  for (int i = 0; i < gap.count; ++i) {
    slid += gap.weights[i] * problem_.lag * start_.velocities[gap.vertices[i]];
  }
  const bool slides =
      problem_.dt > 0 && norm(tangential(gap, slid)) > 30 * sticking_slip * gap.reach;
  const Friction friction = gaps_.friction(pair);
  return touches_[pair] = {.gap = gap,
                           .drag = {},
                           .friction = slides ? friction.sliding : friction.resting,
                           .closed = true,
                           .linked = true};
}

double Contacts::scale(const Gap& gap) const {
  return std::max(scales_[tables_.rod_of[gap.vertices[0]]],
                  scales_[tables_.rod_of[gap.vertices[gap.count - 1]]]);
}

double Contacts::stiffness(const Gap& gap) const {
  return scale(gap) / (overlap_at_scale * gap.reach);
}

double Contacts::force_after(const Touch& touch, const Unknowns& step) const {
  return touch.closed ? stiffness(touch.gap) * std::max(0.0, overlap_after(touch.gap, step)) : 0;
}

Vector Contacts::slip(const Gap& gap, const rod::State& state) const {
  Vector sum = -gap.surface_slip;
  for (int i = 0; i < gap.count; ++i) {
    const int v = gap.vertices[i];
    sum += gap.weights[i] * (state.positions[v] - problem_.origins[v]);
  }
  return tangential(gap, sum);
}

void Contacts::resize(std::span<const double> forces, bool first) {
  // The bound is for a rod that is squeezed, whose overlap no stiffness removes.
  constexpr double most = 1e3;
  std::vector<double> wanted(forces.begin(), forces.end());
  for (const auto& [pair, touch] : touches_) {
    const int rod = tables_.rod_of[touch.gap.vertices[0]];
    wanted[rod] = std::clamp(touch.force / 4, wanted[rod], most * forces[rod]);
  }
  for (std::size_t r = 0; r < wanted.size(); ++r) {
    if (wanted[r] > 2 * scales_[r] || (first && 16 * wanted[r] < scales_[r]))
      scales_[r] = wanted[r];
  }
}

Links Contacts::links() const {
  Links links;
  for (const auto& [pair, touch] : touches_) {
    if (!touch.linked || touch.gap.count < 4) continue;
    for (int i = 0; i < 4; ++i) {
      links.emplace_back(touch.gap.vertices[i / 2], touch.gap.vertices[2 + i % 2]);
    }
  }
  return links;
}

void Contacts::add_friction(const Touch& touch, const rod::State& state, Block& block,
                            Unknowns& right) const {
  const Gap& gap = touch.gap;
  const Vector slid = slip(gap, state);
  const double size = smooth_norm(gap, slid);
  const double stiffness = touch.friction * touch.load / size;
  push(gap, -stiffness * slid, right);
  for (const Vector& axis : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
    const Form form = gap.form(tangential(gap, axis));
    block.add(stiffness, form, form);
  }
  block.add_both(-stiffness / 2, gap.form(tangential(gap, touch.drag)), gap.form(slid / size));
}

void Contacts::add(const rod::State& state, LinearSystem& system, Unknowns& right) const {
  for (const auto& [pair, touch] : touches_) {
    if (!touch.closed && touch.load == 0) continue;
    const Gap& gap = touch.gap;
    Block block{.count = gap.count, .vertices = gap.vertices};
    if (touch.closed) {
      const double k = stiffness(gap);
      block.add(k, gap.form(gap.normal), gap.form(gap.normal));
      push(gap, k * (gap.overlap() + dot(gap.normal, gap.to_come)) * gap.normal, right);
    }
    if (touch.closed && touch.force > 0)
      gaps_.add_curvature(pair, state, driven_, -touch.force, block);
    if (touch.friction * touch.load > 0) add_friction(touch, state, block, right);
    system.add(block);
  }
}

bool Contacts::revise(const rod::State& state, const Unknowns& step) {
  bool changed = false;
  for (auto& [pair, touch] : touches_) {
    // Rounding must not open and close a touch that carries no force for ever.
    const double margin = (touch.closed ? -1e-11 : 1e-11) * touch.gap.reach;
    const bool closed = overlap_after(touch.gap, step) > margin;
    changed = changed || closed != touch.closed;
    touch.closed = closed;
    touch.linked = touch.linked || closed;
  }
  near_ = gaps_.near(state, step, driven_);
  for (const Pair& pair : near_) {
    if (touches_.contains(pair)) continue;
    const Gap gap = gaps_.at(pair, state, driven_);
    if (overlap_after(gap, step) <= 1e-11 * gap.reach) continue;
    insert(pair, gap);
    changed = true;
  }
  return changed;
}

bool Contacts::release(const Unknowns& step) {
  bool any = false;
  for (auto& [pair, touch] : touches_) {
    if (!touch.closed || touch.force > 0 || touch.gap.overlap() > 0) continue;
    touch.closed = overlap_after(touch.gap, step) > 0;
    any = any || !touch.closed;
  }
  return any;
}

double Contacts::safe_share(const rod::State& state, const Unknowns& step) const {
  double share = 1;
  for (const Pair& pair : near_) share = gaps_.safe_share(pair, state, step, driven_, share);
  return share;
}

// The nearest point of an edge crosses a flat part within a tiny tilt, which whole steps leap over.
double Contacts::steady_share(const rod::State& state, const Unknowns& step, double most) const {
  if (iterations_ <= plain_iterations) return most;
  for (const auto& [pair, touch] : touches_) {
    if (pair.kind != Pair::Kind::edge_body || !touch.closed || std::abs(touch.drift) < 0.01)
      continue;
    // The share of its last drift that it takes back.
    const auto undone = [&, &of = pair, &now = touch](double share) {
      const Gap then = gaps_.after(of, state, step, driven_, share);
      return (now.gap.weights[1] - then.weights[1]) / now.drift;
    };
    if (undone(most) < 0.75) continue;
    double least = 0;
    for (int round = 0; round < 12; ++round) {
      const double middle = (least + most) / 2;
      const double back = undone(middle);
      (back < 0.25 ? least : most) = middle;
      if (back >= 0.25 && back < 0.75) break;
    }
  }
  return most;
}

// A penalty counts with its overlap to first order, and its force does work on the rest. The true
// energy would refuse all but tiny steps along a curved surface.
double Contacts::work(const rod::State& from, const rod::State& to, const Unknowns& step,
                      double share) const {
  double sum = 0;
  for (const auto& [pair, touch] : touches_) {
    const Gap& gap = touch.gap;
    const double before = std::max(0.0, gap.overlap());
    const double after = std::max(0.0, overlap_after(gap, step, share));
    sum += stiffness(gap) * (after - before) * (after + before) / 2;
    if (const double force = force_after(touch, step); force > 0) {
      const Gap then = gaps_.at(pair, to, driven_);
      sum += force * share / 2 *
             (dot(gap.normal, move_of(gap, step)) - dot(then.normal, move_of(then, step)));
    }
    sum += touch.friction * touch.load *
           (smooth_norm(gap, slip(gap, to)) - smooth_norm(gap, slip(gap, from)));
  }
  return sum;
}

bool Contacts::settled(const Unknowns& step) const {
  return std::ranges::all_of(touches_, [&](const auto& entry) {
    const Touch& touch = entry.second;
    return std::max(touch.friction, 0.1) * std::abs(force_after(touch, step) - touch.load) <=
           1e-4 * touch.force + 1e-7 * scale(touch.gap);
  });
}

// Where a rod is wedged, friction and normal forces change each other so much that taking turns
// leads round in circles.
void Contacts::follow_force(Touch& touch) const {
  const double misfit = touch.force - touch.load;
  if (iterations_ > plain_iterations && touch.friction > 0) {
    touch.gain = misfit * touch.misfit < 0 ? touch.gain * 0.5 : std::min(1.3 * touch.gain, 1.0);
  }
  touch.misfit = misfit;
  touch.load = touch.gain == 1 ? touch.force : std::max(0.0, touch.load + touch.gain * misfit);
}

void Contacts::accept(const rod::State& from, const rod::State& to, const Unknowns& step,
                      double share) {
  ++iterations_;
  driven_ = share == 1 ? 1 : driven_ + share * (1 - driven_);
  for (auto& [pair, touch] : touches_) {
    const Vector slid = slip(touch.gap, from);
    const Vector more = tangential(touch.gap, move_of(touch.gap, step));
    const double size = smooth_norm(touch.gap, slid);
    const Vector drag = (slid + more - dot(slid, more) / size * touch.drag) / size;
    touch.drag = touch.load > 0 ? drag / std::max(1.0, norm(drag)) : Vector{};
    touch.force = force_after(touch, step);
    follow_force(touch);
    const double place = touch.gap.weights[1];
    touch.gap = gaps_.at(pair, to, driven_);
    touch.drift = touch.gap.weights[1] - place;
    touch.closed = touch.force > 0 || touch.gap.overlap() > 0;
    touch.linked = touch.closed || touch.load > 0 ||
                   (touch.linked && touch.gap.distance < 1.25 * touch.gap.reach);
  }
  std::erase_if(touches_, [](const auto& entry) { return !entry.second.linked; });
  for (const Pair& pair : near_) {
    if (touches_.contains(pair)) continue;
    if (const Gap gap = gaps_.at(pair, to, driven_); gap.overlap() > 0) insert(pair, gap);
  }
}

bool Contacts::struck() const {
  return std::ranges::any_of(touches_, [&](const auto& entry) {
    const Touch& touch = entry.second;
    return !touch.pressed_at_start && touch.force > 1e-7 * scale(touch.gap);
  });
}

}  // namespace lissom::implicit_rod
