#pragma once

// From the control points of a span to its four points and back, for the forces and their matrices.

#include "solvers/spline/model.hpp"

namespace lissom::spline {

using Fours = Vec3<Four>;
/// The control points of a span.
using Corners = std::array<Four, 4>;

inline Corners corners_of(const Span& span, std::span<const Four> points) {
  const Four* const p = &points[span.first];
  return {p[0], p[1], p[2], p[3]};
}

/// For weights that add up to zero. Differences keep the digits of a beam far from the origin.
[[gnu::always_inline]] inline Four change(const Weights& w, const Corners& p, int part) {
  const auto from_first = [&](int i) { return Four((p[i] - p[0])[part]); };
  return fma(from_first(1), w[1], fma(from_first(2), w[2], from_first(3) * w[3]));
}

[[gnu::always_inline]] inline Fours change(const Weights& w, const Corners& p) {
  return {change(w, p, 0), change(w, p, 1), change(w, p, 2)};
}

[[gnu::always_inline]] inline Local<Four> local_of(const Span& span, const Corners& p) {
  return {.slope = change(span.slope, p),
          .bend = change(span.bend, p),
          .roll = Four(p[0].roll()) + change(span.value, p, 3),
          .roll_slope = change(span.slope, p, 3)};
}

struct Sample {
  Local<Four> at;
  Four cosine;
  Four sine;
};

[[gnu::always_inline]] inline Sample sample(const Local<Four>& at) {
  Sample s{.at = at, .cosine = Four(1), .sine = {}};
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
      fma(span.slope[i], by.slope, fma(span.bend[i], by.bend, span.stretch_slope[i] * by_stretch));
  return sums(place.x, place.y, place.z,
              fma(span.value[i], by.roll, span.slope[i] * by.roll_slope));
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
  return {end, end_length, length, (Four(1) / length) * fma(Four(trial.weight), step, old.slope)};
}

/// A span at the instant of the forces, and at the end of the step.
struct Instants {
  Sample within;
  Sample end;
};

[[gnu::always_inline]] inline Instants instants_of(const Span& span, const SpanState& old,
                                                   const Trial& trial) {
  const Local<Four> step = local_of(span, corners_of(span, trial.shift));
  const auto after = [&](const Four& share) -> Local<Four> {
    return {fma(share, step.slope, old.at.slope), fma(share, step.bend, old.at.bend),
            fma(share, step.roll, old.at.roll), fma(share, step.roll_slope, old.at.roll_slope)};
  };
  return {sample(after(Four(trial.weight))), sample(after(Four(1)))};
}

/// Of the rates of turning, over the step.
[[gnu::always_inline]] inline Fours rate_gain(const SpanState& old, const Sample& end) {
  return strain_of(end.at, end.cosine, end.sine, old.frames).rates - old.rates;
}

/// At the instant of the forces, and times the lengths of the Gauss points. It is the strains that
/// are taken between the ends of the step: those of the shape in between would feed fast modes.
[[gnu::always_inline]] inline Fours moments_within(const Span& span, const SpanState& old,
                                                   const Fours& gain, double weight) {
  return span.length * moments_of(fma(Four(weight), gain, old.rates), span.stiffness, span.natural);
}

}  // namespace lissom::spline
