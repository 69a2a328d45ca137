#include "math/dual.hpp"
#include "solvers/spline/elastic.hpp"
#include "solvers/spline/sampling.hpp"

namespace lissom::spline {
namespace {

/// The change of the gradient of stretching as r' moves along `way`.
[[gnu::always_inline]] inline Fours pull_change(const Span& span, const Stretching& line,
                                                const Four& tension, const Fours& way) {
  const Four taut = tension / line.length;
  const Four along = (span.stretch_stiffness - taut) * dot(line.end, way) / line.end_length;
  return span.stretch_length * (along * line.direction + taut * way);
}

using Moving = Dual<Four>;

Vec3<Moving> moving(const Fours& v, const Fours& rate = {}) {
  return {{v.x, rate.x}, {v.y, rate.y}, {v.z, rate.z}};
}

Fours rate_of(const Vec3<Moving>& v) { return {v.x.slope, v.y.slope, v.z.slope}; }

Fours axis(int part) { return {Four(part == 0), Four(part == 1), Four(part == 2)}; }

/// The change of the gradient of bending and twisting as the end of the step moves along `d`,
/// over the weight.
Local<Four> bending_change(const Span& span, const Reference<Four>& frames, const Instants& now,
                           const Fours& moments, const Local<Four>& d) {
  const Reference<Moving> old{moving(frames.tangent), moving(frames.tangent_slope),
                              moving(frames.normal), Moving(frames.twist, Four())};
  const auto local = [&](const Sample& s) {
    return Local<Moving>{moving(s.at.slope, d.slope),
                         moving(s.at.bend, d.bend),
                         {s.at.roll, d.roll},
                         {s.at.roll_slope, d.roll_slope}};
  };
  const auto strain = [&](const Sample& s) {
    return strain_of(local(s), Moving(s.cosine, Four() - s.sine * d.roll),
                     Moving(s.sine, s.cosine * d.roll), old);
  };
  const Fours gain = span.length * moments_of(rate_of(strain(now.end).rates), span.stiffness, {});
  const Local<Moving> by =
      bending_gradient(local(now.within), strain(now.within), moving(moments, gain), old);
  return {rate_of(by.slope), rate_of(by.bend), by.roll.slope, by.roll_slope.slope};
}

Local<Four> combine(const Four& a, const Local<Four>& u, const Four& b, const Local<Four>& v) {
  return {a * u.slope + b * v.slope, a * u.bend + b * v.bend, a * u.roll + b * v.roll,
          a * u.roll_slope + b * v.roll_slope};
}

}  // namespace

void add_elastic_stiffness(const Model& model, const State& state, const Trial& trial,
                           std::span<const Four> tensions, Band& matrix) {
  const Four weight(trial.weight);
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    Instants now = instants_of(span, state.spans[k], trial);
    const Fours moments =
        moments_within(span, state.spans[k], rate_gain(state.spans[k], now.end), trial.weight);
    Stretching line = stretching(span, state.spans[k], trial);
    for (int part = 0; part < 4; ++part) {
      const bool rolls = part == 3;
      const Fours way = weight * axis(part);
      const Four roll = rolls ? weight : Four();
      const Reference<Four>& frames = state.spans[k].frames;
      const Local<Four> by_slope = bending_change(span, frames, now, moments, {way, {}, {}, roll});
      const Local<Four> by_other = bending_change(span, frames, now, moments, {{}, way, roll, {}});
      const Fours pull = pull_change(span, line, tensions[k], way);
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

void add_rough_stiffness(const Model& model, const State& state, const Trial& trial,
                         std::span<const Four> tensions, Band& matrix) {
  for (std::size_t k = 0; k < model.spans.size(); ++k) {
    const Span& span = model.spans[k];
    const Reference<Four>& old = state.spans[k].frames;
    Sample s = instants_of(span, state.spans[k], trial).within;
    Frame<Four> f = frame_of(s.at.slope, s.cosine, s.sine, old.tangent, old.normal);
    const Fours stiffness = (trial.weight * span.length) * span.stiffness;
    Stretching line = stretching(span, state.spans[k], trial);
    for (int part = 0; part < 3; ++part) {
      const Fours way = axis(part);
      const Fours bending =
          (f.shrink * f.shrink) * (stiffness.x * dot(f.across, way) * f.across +
                                   stiffness.y * dot(f.director, way) * f.director);
      const Fours pull = pull_change(span, line, tensions[k], Four(trial.weight) * way);
      for (int j = 0; j < 4; ++j) {
        const Fours on_bend = span.bend[j] * bending;
        const Fours on_slope = span.stretch_slope[j] * pull;
        for (int i = 0; i < 4; ++i) {
          const Fours place = fma(span.bend[i], on_bend, span.stretch_slope[i] * on_slope);
          matrix.at(span.first + i, 4 * (span.first + j) + part) +=
              sums(place.x, place.y, place.z, {});
        }
      }
    }
    for (int j = 0; j < 4; ++j) {
      for (int i = 0; i < 4; ++i) {
        matrix.at(span.first + i, 4 * (span.first + j) + 3) +=
            {0, 0, 0, (span.slope[i] * span.slope[j] * stiffness.z).sum()};
      }
    }
  }
}

}  // namespace lissom::spline
