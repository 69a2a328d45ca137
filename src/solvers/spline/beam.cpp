#include "solvers/spline/beam.hpp"

#include <algorithm>
#include <utility>

#include "solvers/spline/elastic.hpp"

namespace lissom::spline {
namespace {

/// Carries a normal along a spline without twist.
class Carrier {
 public:
  Carrier(const Basis& basis, std::span<const Four> points, const Vector& director)
      : basis_(basis), points_(points) {
    const Vector slope = basis.station(0).slope_at(points).place();
    tangent_ = slope / norm(slope);
    const Vector first = norm(cross(tangent_, director)) > 1e-6 ? director : Vector{1, 0, 0};
    normal_ = first - dot(first, tangent_) * tangent_;
    normal_ = normal_ / norm(normal_);
  }

  void go_to(double share) {
    constexpr int parts = 32;
    for (int part = 1; part <= parts; ++part) {
      const Station next = basis_.station(share_ + (share - share_) * part / parts);
      const Frame<double> f = frame_of(next.slope_at(points_).place(), 1.0, 0.0, tangent_, normal_);
      tangent_ = f.tangent;
      normal_ = f.normal;
    }
    share_ = share;
  }

  const Vector& tangent() const { return tangent_; }
  const Vector& normal() const { return normal_; }

 private:
  const Basis& basis_;
  std::span<const Four> points_;
  double share_ = 0;
  Vector tangent_;
  Vector normal_;
};

bool is_round(const Span& span) {
  const Four difference = span.stiffness.x - span.stiffness.y;
  return (difference * difference).sum() == 0;
}

}  // namespace

Beam::Beam(Basis basis, const Design& design) : basis_(std::move(basis)) {
  const std::vector<Four> drawn = basis_.fit(design.curve);
  rest_ = design.rest_curve ? basis_.fit(design.rest_curve) : drawn;
  double length = 0;
  for (int span = 0; span < basis_.spans(); ++span) {
    for (int lane = 0; lane < 4; ++lane) {
      length +=
          gauss_weights()[lane] * basis_.width(span) * speed(basis_.gauss_station(span, lane));
    }
    for (int part = 0; part < 8; ++part) {
      const Station s = basis_.station(basis_.cuts()[span] + basis_.width(span) * part / 8);
      fit_error_ = std::max(fit_error_, norm(s.at(drawn).place() - design.curve(s.share)));
    }
  }
  model_.length = design.rest_length.value_or(length);
  rest_scale_ = model_.length / length;
  add_spans(design);
  add_stretch_points(design);
  for (const auto& [share, mass] : design.masses) {
    add_mass(station(share), mass, 0, design.section(share));
  }
  for (const double share : design.stations) model_.stations.push_back(station(share));
  model_.holds = design.holds;

  start_ = state_of(drawn, design.director);
  set_natural_rates(design);
  for (int i = 0; i < model_.points(); ++i) {
    start_.points[i].set(3, design.twist * basis_.greville(i));
  }
  commit(model_, start_, start_.velocities);
}

double Beam::speed(const Station& by_share) const {
  return rest_scale_ * norm(by_share.slope_at(rest_).place());
}

Station Beam::station(double share) const {
  // r'' then lacks a part along the tangent, on which no strain depends.
  Station result = basis_.station(share);
  const double rate = 1 / speed(result);
  result.slope = rate * result.slope;
  result.bend = rate * rate * result.bend;
  return result;
}

void Beam::add_mass(const Station& at, double mass, double inertia, const Section& section) {
  const Four parts(mass, mass, mass, inertia);
  const Four rates(section.damping, section.damping, section.damping, section.twist_damping);
  for (int i = 0; i < 4; ++i) {
    model_.masses[at.first + i] += at.value[i] * mass;
    for (int j = 0; j < 4; ++j) {
      model_.mass[at.first + i][reach + j - i] += at.value[i] * at.value[j] * parts;
      model_.drag[at.first + i][reach + j - i] += at.value[i] * at.value[j] * (rates * parts);
    }
  }
}

void Beam::add_spans(const Design& design) {
  model_.masses.resize(basis_.points());
  model_.mass.resize(basis_.points());
  model_.drag.resize(basis_.points());
  for (int k = 0; k < basis_.spans(); ++k) {
    Span& span = model_.spans.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const Station by_share = basis_.gauss_station(k, lane);
      const Station s = station(by_share.share);
      const Section section = design.section(s.share);
      const double length = gauss_weights()[lane] * basis_.width(k) * speed(by_share);
      span.first = s.first;
      for (int i = 0; i < 4; ++i) {
        span.value[i].set(lane, s.value[i]);
        span.slope[i].set(lane, s.slope[i]);
        span.bend[i].set(lane, s.bend[i]);
      }
      span.length.set(lane, length);
      span.inertia.set(lane, section.inertia);
      set_lane(span.stiffness, lane, section.stiffness);
      if (design.natural) set_lane(span.natural, lane, design.natural(s.share));
      add_mass(s, length * section.mass, length * section.inertia, section);
    }
  }
}

void Beam::add_stretch_points(const Design& design) {
  Basis::Rule rule;
  if (design.reduced) rule = basis_.reduced_rule();
  for (int span = 0; !design.reduced && span < basis_.spans(); ++span) {
    for (int lane = 0; lane < 4; ++lane) {
      rule.shares.push_back(basis_.gauss_station(span, lane).share);
      rule.weights.push_back(gauss_weights()[lane] * basis_.width(span));
    }
  }
  for (std::size_t k = 0; k < rule.shares.size(); ++k) {
    const Station s = station(rule.shares[k]);
    Span& span = model_.spans[s.span];
    // The lanes that are left over repeat the last point, so that they divide by no zero.
    for (int lane = span.stretch_points; lane < 4; ++lane) {
      for (int i = 0; i < 4; ++i) span.stretch_slope[i].set(lane, s.slope[i]);
      span.stretch_share.set(lane, s.share);
      span.stretch_stiffness.set(lane, design.section(s.share).stretch);
    }
    span.stretch_length.set(span.stretch_points++,
                            rule.weights[k] * speed(basis_.station(s.share)));
  }
}

State Beam::state_of(std::vector<Four> points, const Vector& director) const {
  State state;
  state.points = std::move(points);
  state.velocities.resize(state.points.size());
  state.gains.resize(state.points.size());
  state.holds.resize(model_.holds.size());
  state.normals.resize(model_.stations.size());
  Carrier carrier(basis_, state.points, director);
  for (int k = 0; k < basis_.spans(); ++k) {
    for (std::size_t s = 0; s < model_.stations.size(); ++s) {
      if (model_.stations[s].span != k) continue;
      Carrier aside = carrier;
      aside.go_to(model_.stations[s].share);
      state.normals[s] = aside.normal();
    }
    Reference<Four>& frames = state.spans.emplace_back().frames;
    for (int lane = 0; lane < 4; ++lane) {
      carrier.go_to(basis_.gauss_station(k, lane).share);
      set_lane(frames.tangent, lane, carrier.tangent());
      set_lane(frames.normal, lane, carrier.normal());
    }
  }
  // A move by nothing fills in the rest.
  commit(model_, state, state.velocities);
  return state;
}

void Beam::set_natural_rates(const Design& design) {
  if (design.natural) return;
  const State rest = design.rest_curve ? state_of(rest_, design.director) : start_;
  double along = 0;
  double across = 0;
  double size = 0;
  for (int k = 0; k < basis_.spans(); ++k) {
    Span& span = model_.spans[k];
    const Vec3<Four> r = span.natural = span_strain(rest, k).rates;
    const Vec3<Four> drawn = span_strain(start_, k).rates;
    along += (span.length * (r.x * drawn.x + r.y * drawn.y)).sum();
    across += (span.length * (r.x * drawn.y - r.y * drawn.x)).sum();
    size += (span.length * (r.x * r.x + r.y * r.y)).sum();
  }
  // A round beam has its rest curve turned about its axis, to lie nearest to the drawn one.
  const double fit = std::hypot(along, across);
  if (!design.rest_curve || fit <= 1e-6 * size || !std::ranges::all_of(model_.spans, is_round)) {
    return;
  }
  for (Span& span : model_.spans) {
    const Vec3<Four> r = span.natural;
    span.natural.x = along / fit * r.x - across / fit * r.y;
    span.natural.y = across / fit * r.x + along / fit * r.y;
  }
}

}  // namespace lissom::spline
