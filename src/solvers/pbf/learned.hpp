#pragma once

// A learned constraint as plain data, and what the projection computes with it.
//
// Lengths are in kernel radii h: q = |p_i - p_j| / h, n = (p_i - p_j) / |p_i - p_j|, and ' is the
// derivative by q. Sums go over the neighbours j, solids too, that were within 1.1 h of the
// predicted position. In each iteration, for all particles at once:
//
//   F_i  = f(0) + sum f(q)                  the features; F_i0 is the density over the rest density
//   C_i  = F_i0 - 1 + E_i                   clamped from below at 0, or with `cohesion` at -1
//   mu_i = C_i / (sum g^2 + |sum g n|^2 + softness)
//   p_i += h relaxation sum (repulsion(q) - S_ij - S_ji) n
//
// S_ij is the derivative of sum_k mu_k C_k, with mu held fixed, by the q that particle i sees:
//
//   form        E_i                              g           S_ij
//   radial      0                                f_0'        mu_i f_0'
//   one_layer   node(F_i)                        A_i . f'    mu_i A_i . f'
//   two_layer   sum_j sum_m a_im r_m(q) b_jm     f_0'        B_i . f' + mu_i sum_m a_im r_m' b_jm
//
// A_i is the derivative of F_i0 + E_i by F_i. With two layers (a_i, b_i) = node(F_i): the edge
// function of (q, F_i, F_j) is a sum of products, so that no network runs for each pair. There
//
//   B_i = mu_i e_0 + (d node / d F_i)^T (mu_i sum_j r(q) b_j,  sum_j r(q) mu_j a_j)
//
// with products taken for each m, and the denominator is the kernel's, since the true one needs
// two hops. A solid has mu = 0, b = 0 and S = 0.
//
// With `own_gradient`, equation 4.11 of the thesis, a particle follows its own constraint alone:
// S_ji is left out, and so is the second of the two sums in B_i.
//
// After the projection v_i += sum viscosity(q) (v_j - v_i) over the fluid, at the new positions.

#include <vector>

#include "solvers/pbf/table.hpp"

namespace lissom::pbf {

/// Of a graph network: the features of a particle, and the channels m of its second layer.
inline constexpr int graph_features = 8;
inline constexpr int graph_channels = 4;

/// y = out_weights tanh(in_weights F + in_biases) + out_biases, with matrices by rows. Any scaling
/// of F is part of the first layer.
struct NodeNetwork {
  /// [hidden, graph_features] and [hidden].
  std::vector<double> in_weights;
  std::vector<double> in_biases;
  /// [outputs, hidden] and [outputs]. One layer has one output; two layers have a, then b.
  std::vector<double> out_weights;
  std::vector<double> out_biases;
};

enum class LearnedForm : unsigned char { radial, one_layer, two_layer };

/// All its tables are radial.
struct LearnedFluid {
  LearnedForm form = LearnedForm::radial;
  /// f: one table, or for a graph network `graph_features`. The first is the kernel V W.
  std::vector<Table> features;
  /// Of a graph network.
  NodeNetwork node;
  /// r: `graph_channels` tables, of two layers only.
  std::vector<Table> filters;
  /// The pair term s times the slope that it follows, positive apart [h]. May be empty.
  Table repulsion;
  /// If empty, the scene's own viscosity acts.
  Table viscosity;

  bool own_gradient = false;
  bool cohesion = false;
  double relaxation = 0.5;
  /// epsilon D0 h^2, above 0.
  double softness = 0;

  // What it was trained at.
  int dimensions = 2;
  int iterations = 10;
  /// [m], [m] and [s]
  double spacing = 0;
  double radius = 0;
  double dt = 0;
};

/// tanh within 1e-11, by arithmetic alone, so that it is the same on packs and cards: a Pade
/// approximant at x / 8, doubled three times as a fraction. Its slope is 1 - tanh^2.
template <class Real, class T>
HOST_DEVICE inline T rational_tanh(const T& x) {
  const T& y = smaller(T(Real(2)), larger(T(Real(-2)), x * T(Real(0.125))));
  const T& y2 = y * y;
  T above = y * fma(fma(y2, T(Real(1.0 / 945)), T(Real(1.0 / 9))), y2, T(Real(1)));
  T below = fma(fma(y2, T(Real(1.0 / 63)), T(Real(4.0 / 9))), y2, T(Real(1)));
  for (int doubling = 0; doubling < 3; ++doubling) {
    const T& product = above * below;
    below = fma(above, above, below * below);
    above = product + product;
  }
  return above / below;
}

}  // namespace lissom::pbf
