#include "solvers/spline/elastic.hpp"

#include <algorithm>

#include "math/dual.hpp"

namespace lissom::spline {
namespace {

using Fours = Vec3<Four>;
/// The control points of a span.
using Corners = std::array<Four, 4>;

Corners corners_of(const Span& span, std::span<const Four> points) {
  const Four* const p = &points[span.first];
  return {p[0], p[1], p[2], p[3]};
}

Corners corners_of(const Span& span, const State& state, const Trial& trial) {
  Corners p = corners_of(span, state.points);
  for (int i = 0; i < 4; ++i) p[i] += trial.weight * trial.shift[span.first + i];
  return p;
}

/// For weights that add up to zero. Differences keep the digits of a beam far from the origin.
[[gnu::always_inline]] inline Four change(const Weights& w, const Corners& p, int part) {
  return (p[1] - p[0])[part] * w[1] + (p[2] - p[0])[part] * w[2] + (p[3] - p[0])[part] * w[3];
}

[[gnu::always_inline]] inline Fours change(const Weights& w, const Corners& p) {
  return {change(w, p, 0), change(w, p, 1), change(w, p, 2)};
}

struct Sample {
  Local<Four> at;
  Four cosine;
  Four sine;
};

[[gnu::always_inline]] inline Sample sample(const Span& span, const Corners& p) {
  Sample s{.at = {.slope = change(span.slope, p),
                  .bend = change(span.bend, p),
                  .roll = Four(p[0].roll()) + change(span.value, p, 3),
                  .roll_slope = change(span.slope, p, 3)},
           .cosine = Four(1),
           .sine = {}};
  if ((s.at.roll * s.at.roll).sum() == 0) return s;
  for (int lane = 0; lane < 4; ++lane) {
    s.cosine.set(lane, std::cos(s.at.roll[lane]));
    s.sine.set(lane, std::sin(s.at.roll[lane]));
  }
  return s;
}

/// What derivatives by the local numbers, and by r' at the points of stretching, give for one
/// control point.
[[gnu::always_inline]] inline Four gather(const Span& span, int i, const Local<Four>& by,
                                          const Fours& by_stretch) {
  const Fours place =
      span.slope[i] * by.slope + span.bend[i] * by.bend + span.stretch_slope[i] * by_stretch;
  return sums(place.x, place.y, place.z, span.value[i] * by.roll + span.slope[i] * by.roll_slope);
}

struct Stretching {
  /// r' at the end of the step, and its length.
  Fours end;
  Four end_length;
  /// Between the start and the end: |r'|, and the direction of the tension.
  Four length;
  Fours direction;
};

[[gnu::always_inline]] inline Stretching stretching(const Span& span, const SpanState& old,
                                                    const Trial& trial) {
  const Fours step = change(span.stretch_slope, corners_of(span, trial.shift));
  const Fours end = old.slope + step;
  const Four end_length = norm(end);
  const Four length = old.stretch + trial.weight * (end_length - old.stretch);
  return {end, end_length, length, (Four(1) / length) * (old.slope + Four(trial.weight) * step)};
}

using Moving = Dual<Four>;

Vec3<Moving> moving(const Fours& v, const Fours& rate = {}) {
  return {{v.x, rate.x}, {v.y, rate.y}, {v.z, rate.z}};
}

Fours rate_of(const Vec3<Moving>& v) { return {v.x.slope, v.y.slope, v.z.slope}; }

Fours axis(int part) { return {Four(part == 0), Four(part == 1), Four(part == 2)}; }

/// The change of the gradient of bending and twisting along `d`.
Local<Four> bending_change(const Span& span, const Reference<Four>& frames, const Sample& s,
                           const Local<Four>& d) {
  const Local<Moving> at{moving(s.at.slope, d.slope),
                         moving(s.at.bend, d.bend),
                         {s.at.roll, d.roll},
                         {s.at.roll_slope, d.roll_slope}};
  const Reference<Moving> old{moving(frames.tangent), moving(frames.tangent_slope),
                              moving(frames.normal), Moving(frames.twist, Four())};
  const Strain<Moving> strain = strain_of(at, Moving(s.cosine, Four() - s.sine * d.roll),
                                          Moving(s.sine, s.cosine * d.roll), old);
  const Local<Moving> by = bending_gradient(
      at, strain, moments_of(strain, moving(span.length * span.stiffness), moving(span.natural)),
      old);
  return {rate_of(by.slope), rate_of(by.bend), by.roll.slope, by.roll_slope.slope};
}

Local<Four> combine(const Four& a, const Local<Four>& u, const Four& b, const Local<Four>& v) {
  return {a * u.slope + b * v.slope, a * u.bend + b * v.bend, a * u.roll + b * v.roll,
          a * u.roll_slope + b * v.roll_slope};
}

/// Rounding would slowly tilt and stretch a normal that is only ever carried along.
template <class T>
Vec3<T> tidy_normal(const Frame<T>& f) {
  const Vec3<T> normal = f.normal - dot(f.normal, f.tangent) * f.tangent;
  return (T(1.5) - T(0.5) * dot(normal, normal)) * normal;
}

}  // namespace

Strain<Four> span_strain(const Model& model, const State& state, int span) {
  const Sample s = sample(model.spans[span], corners_of(model.spans[span], state.points));
  return strain_of(s.at, s.cosine, s.sine, state.spans[span].frames);
}

void add_elastic_gradient(const Model& model, const State& state, const Trial& trial,
                          std::span<Four> gradient) {
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    const Reference<Four>& frames = state.spans[k].frames;
    const Sample s = sample(span, corners_of(span, state, trial));
    const Strain<Four> strain = strain_of(s.at, s.cosine, s.sine, frames);
    const Local<Four> by = bending_gradient(
        s.at, strain, span.length * moments_of(strain, span.stiffness, span.natural), frames);
    const Stretching line = stretching(span, state.spans[k], trial);
    const Fours pull =
        (span.stretch_length * span.stretch_stiffness * (line.length - Four(1))) * line.direction;
    for (int i = 0; i < 4; ++i) gradient[span.first + i] += gather(span, i, by, pull);
  }
}

void add_elastic_stiffness(const Model& model, const State& state, const Trial& trial,
                           std::span<const Four> tensions, Band& matrix) {
  const Four weight(trial.weight);
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    const Sample s = sample(span, corners_of(span, state, trial));
    const Stretching line = stretching(span, state.spans[k], trial);
    const Four taut = tensions[k] / line.length;
    for (int part = 0; part < 4; ++part) {
      const bool rolls = part == 3;
      const Fours way = weight * axis(part);
      const Four roll = rolls ? weight : Four();
      const Reference<Four>& frames = state.spans[k].frames;
      const Local<Four> by_slope = bending_change(span, frames, s, {way, {}, {}, roll});
      const Local<Four> by_other = bending_change(span, frames, s, {{}, way, roll, {}});
      const Four along = (span.stretch_stiffness - taut) * dot(line.end, way) / line.end_length;
      const Fours pull = span.stretch_length * (along * line.direction + taut * way);
      for (int j = 0; j < 4; ++j) {
        const Local<Four> by =
            combine(span.slope[j], by_slope, rolls ? span.value[j] : span.bend[j], by_other);
        for (int i = 0; i < 4; ++i) {
          matrix.at(span.first + i, 4 * (span.first + j) + part) +=
              gather(span, i, by, span.stretch_slope[j] * pull);
        }
      }
    }
  }
}

void predict_tensions(const Model& model, const State& state, const Trial& trial,
                      std::span<const Four> further, std::span<Four> tensions) {
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    const Stretching line = stretching(span, state.spans[k], trial);
    const Four gain =
        dot(line.end, change(span.stretch_slope, corners_of(span, further))) / line.end_length;
    tensions[k] = span.stretch_stiffness * (line.length + trial.weight * gain - Four(1));
  }
}

double largest_turn(const Model& model, const State& state, std::span<const Four> shift) {
  double most = 0;
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Fours step = change(model.spans[k].stretch_slope, corners_of(model.spans[k], shift));
    const Four square = dot(step, step) / (state.spans[k].stretch * state.spans[k].stretch);
    most = std::max({most, square[0], square[1], square[2], square[3]});
  }
  return std::sqrt(most);
}

void commit(const Model& model, State& state, std::span<const Four> shift) {
  for (std::size_t k = 0; k < model.stations.size(); ++k) {
    const Vector slope = model.stations[k].slope_at(state.points).place();
    const Vector next = slope + model.stations[k].slope_at(shift).place();
    state.normals[k] = tidy_normal(frame_of(next, 1.0, 0.0, slope / norm(slope), state.normals[k]));
  }
  for (int point = 0; point < model.points(); ++point) state.points[point] += shift[point];
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    SpanState& now = state.spans[k];
    const Corners p = corners_of(span, state.points);
    const Local<Four> unrolled{.slope = change(span.slope, p), .bend = change(span.bend, p)};
    const Strain<Four> strain = strain_of(unrolled, Four(1), Four(), now.frames);
    now.frames = {strain.frame.tangent, strain.tangent_slope, tidy_normal(strain.frame),
                  strain.rates.z};
    now.slope = change(span.stretch_slope, p);
    now.stretch = norm(now.slope);
  }
}

}  // namespace lissom::spline
