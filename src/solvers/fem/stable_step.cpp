// Symplectic Euler is stable while dt^2 K + 2 dt C < 4 M, for stiffness K, damping C and mass M.

#include <algorithm>
#include <cmath>
#include <limits>

#include "solvers/fem/body.hpp"
#include "solvers/fem/measures.hpp"

namespace lissom::fem {
namespace {

constexpr double safety = 0.7;

/// Of the symmetric tridiagonal matrix, by bisection. `beside[k]` joins rows k - 1 and k.
double largest_eigenvalue(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  double low = 0;
  double high = std::ranges::max(diagonal) + 2 * std::ranges::max(beside);
  for (int halving = 0; halving < 50; ++halving) {
    // It is above every eigenvalue if all pivots of (middle - matrix) are positive.
    const double middle = (low + high) / 2;
    double pivot = 1;
    for (std::size_t k = 0; k < diagonal.size() && pivot > 0; ++k) {
      pivot = middle - diagonal[k] - beside[k] * beside[k] / pivot;
    }
    (pivot > 0 ? high : low) = middle;
  }
  return high;
}

/// The largest eigenvalue of K / M or C / M by Lanczos' method. `weights` are 1 / sqrt(mass), and
/// zero along held axes.
double lanczos(Body<double, Host>& body, const std::vector<Vec3<double>>& weights,
               Blend<double> blend) {
  const Index count = std::ssize(weights);
  const auto weighted = [&](Index i, const Vec3<double>& a) {
    return Vec3<double>{weights[i].x * a.x, weights[i].y * a.y, weights[i].z * a.z};
  };
  std::vector<Vec3<double>> now(count);
  std::vector<Vec3<double>> before(count);
  std::vector<Quad<double>> direction(count);
  // Any start will do that has a share of every mode.
  double squared = 0;
  for (Index i = 0; i < count; ++i) {
    const auto wave = [&](Index k) { return static_cast<double>(k * k % 1009 * k % 997) - 498.5; };
    now[i] = weighted(i, {wave(3 * i), wave(3 * i + 1), wave(3 * i + 2)});
    squared += dot(now[i], now[i]);
  }
  std::vector<double> diagonal;
  std::vector<double> beside;
  double largest = 0;
  constexpr int most_iterations = 200;
  for (int k = 0, calm = 0; k < most_iterations && calm < 5; ++k) {
    const double length = std::sqrt(squared);
    if (k > 0 ? length <= 1e-10 * largest : length == 0) break;
    beside.push_back(k > 0 ? length : 0);
    for (Index i = 0; i < count; ++i) {
      now[i] = (1 / length) * now[i];
      direction[i].v = weighted(i, now[i]);
    }
    const auto forces = body.forces.span();
    sum_forces(Host{}, body.link_forces<true>(0, {direction.data(), count}, blend), forces);
    double along = 0;
    for (Index i = 0; i < count; ++i) {
      before[i] = -beside.back() * before[i] - weighted(i, forces[i].v);
      along += dot(before[i], now[i]);
    }
    squared = 0;
    for (Index i = 0; i < count; ++i) {
      before[i] = fma(-along, now[i], before[i]);
      squared += dot(before[i], before[i]);
    }
    now.swap(before);
    diagonal.push_back(along);
    const double estimate = largest_eigenvalue(diagonal, beside);
    calm = estimate - largest < 1e-4 * estimate ? calm + 1 : 0;
    largest = estimate;
  }
  return largest;
}

Index limiting_element(const Model& model, const std::vector<Vec3<double>>& weights) {
  const std::vector<Diagonal> sums = diagonals(model);
  Index node = 0;
  double highest = -1;
  for (Index i = 0; i < std::ssize(sums); ++i) {
    const double weight = std::max({weights[i].x, weights[i].y, weights[i].z});
    // Twice the reciprocal of the step that this node alone would allow.
    const double damping = sums[i].damping * weight * weight / 2;
    const double rate =
        damping + std::sqrt(damping * damping + sums[i].stiffness * weight * weight);
    if (rate <= highest) continue;
    highest = rate;
    node = i;
  }
  const geometry::ElementMesh& mesh = *model.mesh;
  Index element = 0;
  highest = -1;
  for (Index e = 0; e < std::ssize(mesh.elements); ++e) {
    for (int c = 0; c < mesh.corners(); ++c) {
      if (mesh.elements[e][c] != node || corner_stiffness(model, e, c) <= highest) continue;
      highest = corner_stiffness(model, e, c);
      element = e;
    }
  }
  return element;
}

/// At rest if there is no state.
StableStep step_at(const Model& model, const BodyState* state) {
  const Part part = part_of(model);
  const Topology<double, Host> topology(Host{}, model, part);
  Body<double, Host> body(Host{}, model, part, topology);
  if (state != nullptr) body.set_state(*state);
  std::vector<Vec3<double>> weights;
  for (const NodeData<double>& node : body.nodes.download()) {
    const double weight = std::sqrt(node.per_mass);
    weights.push_back({weight, weight, model.mesh->dimensions == 2 ? 0 : weight});
  }
  for (const HeldAxis& held : body.held.download()) component(weights[held.node], held.axis) = 0;

  const double squared_frequency = lanczos(body, weights, {1, 0});
  const double beta = model.materials.front().damping;
  const bool proportional =
      state == nullptr && model.springs.empty() &&
      std::ranges::all_of(model.materials, [&](const Material& m) { return m.damping == beta; });
  const double half_rate =
      (proportional ? beta * squared_frequency : lanczos(body, weights, {0, 1})) / 2;
  const double rate = half_rate + std::sqrt(half_rate * half_rate + squared_frequency);
  return {rate > 0 ? safety * 2 / rate : std::numeric_limits<double>::infinity(),
          std::sqrt(squared_frequency), limiting_element(model, weights)};
}

}  // namespace

StableStep stable_step(const Model& model) { return step_at(model, nullptr); }

double step_limit_at(const Model& model, const BodyState& state) {
  return step_at(model, &state).dt / safety;
}

}  // namespace lissom::fem
