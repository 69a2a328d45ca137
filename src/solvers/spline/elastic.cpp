#include "solvers/spline/elastic.hpp"

#include <algorithm>

#include "solvers/spline/sampling.hpp"

namespace lissom::spline {
namespace {

/// The midpoint rule misses the change of the energy of bending and twisting by a term of third
/// order, which in long steps would add up without bound. This adds a force along the step's turn
/// that does the missing work. It fades out towards a turn of 0.01 rad.
[[gnu::always_inline]] inline void add_missing_work(const Instants& now, const Four& work,
                                                    Local<Four>& by) {
  constexpr double least_square = 1e-4;
  // From the middle to the end is half the step.
  const Fours turn = now.end.at.slope - now.within.at.slope;
  const Four roll = now.end.at.roll - now.within.at.roll;
  const Four square = 4 * (dot(turn, turn) + roll * roll);
  if (std::max({square[0], square[1], square[2], square[3]}) <= least_square) return;
  Four share;
  for (int lane = 0; lane < 4; ++lane) share.set(lane, std::max(square[lane], least_square));
  share = 2 * (share - Four(least_square)) / (share * share);
  const Four done = dot(by.slope, turn) + dot(by.bend, now.end.at.bend - now.within.at.bend) +
                    by.roll * roll +
                    by.roll_slope * (now.end.at.roll_slope - now.within.at.roll_slope);
  const Four factor = share * (work - 2 * done);
  by.slope += factor * turn;
  by.roll += factor * roll;
}

/// Rounding would slowly tilt and stretch a normal that is only ever carried along.
template <class T>
Vec3<T> tidy_normal(const Frame<T>& f) {
  const Vec3<T> normal = f.normal - dot(f.normal, f.tangent) * f.tangent;
  return (T(1.5) - T(0.5) * dot(normal, normal)) * normal;
}

}  // namespace

Strain<Four> span_strain(const State& state, int span) {
  const Sample s = sample(state.spans[span].at);
  return strain_of(s.at, s.cosine, s.sine, state.spans[span].frames);
}

void add_elastic_gradient(const Model& model, const State& state, const Trial& trial,
                          std::span<Four> gradient) {
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    const Reference<Four>& frames = state.spans[k].frames;
    Instants now = instants_of(span, state.spans[k], trial);
    const auto& [at, cosine, sine] = now.within;
    const Fours gain = rate_gain(state.spans[k], now.end);
    const Fours moments = moments_within(span, state.spans[k], gain, trial.weight);
    Local<Four> by = bending_gradient(at, strain_of(at, cosine, sine, frames), moments, frames);
    if (trial.weight == 0.5) add_missing_work(now, dot(moments, gain), by);
    Stretching line = stretching(span, state.spans[k], trial);
    const Fours pull =
        (span.stretch_length * span.stretch_stiffness * (line.length - Four(1))) * line.direction;
    for (int i = 0; i < 4; ++i) gradient[span.first + i] += gather(span, i, by, pull);
  }
}

void predict_tensions(const Model& model, const State& state, const Trial& trial,
                      std::span<const Four> further, std::span<Four> tensions) {
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    Stretching line = stretching(span, state.spans[k], trial);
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
    now.at = local_of(span, p);
    now.slope = change(span.stretch_slope, p);
    now.stretch = norm(now.slope);
    Sample s = sample(now.at);
    Strain<Four> strain = strain_of(now.at, s.cosine, s.sine, now.frames);
    now.frames.tangent = strain.frame.tangent;
    now.frames.tangent_slope = strain.tangent_slope;
    now.frames.normal = tidy_normal(strain.frame);
    now.frames.twist = strain.rates.z - now.at.roll_slope;
    now.rates = strain.rates;
  }
}

}  // namespace lissom::spline
