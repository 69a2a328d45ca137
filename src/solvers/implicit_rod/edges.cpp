#include "solvers/implicit_rod/edges.hpp"

namespace lissom::implicit_rod {
namespace {

/// Stiffness along an edge and across it [N/m].
void add_stiffness(const rod::Edge& edge, const rod::EdgeState& frame, double along, double across,
                   LinearSystem& system) {
  Block block{.count = 2, .vertices = {edge.from, edge.to}};
  const auto add = [&](double stiffness, const Vector& direction) {
    const Form form = Form().add(0, -direction).add(1, direction);
    block.add(stiffness, form, form);
  };
  add(along, frame.tangent);
  add(across, frame.director);
  add(across, cross(frame.tangent, frame.director));
  system.add(block);
}

}  // namespace

double lengthening(const rod::Model& model, const rod::State& state, int edge,
                   const Unknowns& step) {
  const rod::Edge& ends = model.edges[edge];
  return dot(state.edges[edge].tangent, step.move(ends.to) - step.move(ends.from));
}

void add_edge(const rod::Model& model, const rod::State& state, int edge, const Stretch& stretch,
              LinearSystem& system, Unknowns& right) {
  const rod::Edge& ends = model.edges[edge];
  const rod::EdgeState& now = state.edges[edge];
  const double compliance = stretch.compliance + stretch.restraint;
  const double excess = stretch.extension + stretch.restraint * now.tension;
  add_stiffness(ends, now, stretch.direct, now.tension / (ends.length + stretch.extension), system);
  system.set_tension(edge, now.tangent, compliance / (1 - stretch.direct * compliance));
  right.add_move(ends.from, stretch.direct * excess * now.tangent);
  right.add_move(ends.to, -stretch.direct * excess * now.tangent);
  right.tension(edge) = -excess;
}

void add_shift(const rod::Model& model, const rod::State& state, int edge, double tension,
               double rod_length, LinearSystem& system) {
  const rod::Edge& ends = model.edges[edge];
  const double by_move = tension * ends.length / (2 * rod_length * rod_length);
  add_stiffness(ends, state.edges[edge], 0, tension / ends.length, system);
  system.add_diagonal(ends.from, by_move, tension * ends.length);
  system.add_diagonal(ends.to, by_move, 0);
}

void add_shift_times(const rod::Model& model, const rod::State& state, int edge, double rod_length,
                     const Unknowns& step, Unknowns& product) {
  const rod::Edge& ends = model.edges[edge];
  const double by_move = ends.length / (2 * rod_length * rod_length);
  const Vector across = step.move(ends.to) - step.move(ends.from) -
                        lengthening(model, state, edge, step) * state.edges[edge].tangent;
  product.add_move(ends.from, by_move * step.move(ends.from) - across / ends.length);
  product.add_move(ends.to, by_move * step.move(ends.to) + across / ends.length);
  product.turn(ends.from) += ends.length * step.turn(ends.from);
}

}  // namespace lissom::implicit_rod
