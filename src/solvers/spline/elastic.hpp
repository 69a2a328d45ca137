#pragma once

// Stretching, bending and twisting, span by span.

#include "solvers/spline/model.hpp"

namespace lissom::spline {

/// At the Gauss points of a span.
Strain<Four> span_strain(const State& state, int span);

/// At the points of stretching [N].
inline Four span_tension(const Model& model, const State& state, int span) {
  return model.spans[span].stretch_stiffness * (state.spans[span].stretch - Four(1));
}

/// Adds the gradient of the elastic energy. At the midpoint, its work is the change of that
/// energy.
void add_elastic_gradient(const Model& model, const State& state, const Trial& trial,
                          std::span<Four> gradient);

/// Adds its derivative by the shift, with these tensions in the part that turning causes. The small
/// term that makes the work exact is left out.
void add_elastic_stiffness(const Model& model, const State& state, const Trial& trial,
                           std::span<const Four> tensions, Band& matrix);

/// The same with only the highest derivatives in bending and twisting, at a tenth of the cost. It
/// serves where inertia outweighs the rest.
void add_rough_stiffness(const Model& model, const State& state, const Trial& trial,
                         std::span<const Four> tensions, Band& matrix);

/// The tensions after a further shift, to first order. A long turn along a straight line stretches
/// a beam; with these in place of its true tensions, Newton's method is not misled by that.
void predict_tensions(const Model& model, const State& state, const Trial& trial,
                      std::span<const Four> further, std::span<Four> tensions);

/// The largest change that a shift makes to r', over its length: about an angle [rad].
double largest_turn(const Model& model, const State& state, std::span<const Four> shift);

/// Moves the control points, and carries all references along.
void commit(const Model& model, State& state, std::span<const Four> shift);

}  // namespace lissom::spline
