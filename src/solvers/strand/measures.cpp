#include "solvers/strand/measures.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::strand {
namespace {

Vector moments_of(const Model& model, const Helix& helix, int e) {
  const Vector& k = model.materials[e].stiffness;
  const Vector strain = helix.rates(e) - Vector{model.natural[3 * e], model.natural[3 * e + 1],
                                                model.natural[3 * e + 2]};
  return {k.x * strain.x, k.y * strain.y, k.z * strain.z};
}

/// Of node j in the polynomial through a piece's six.
double lagrange(int j, double place) {
  double product = 1;
  for (int m = 0; m < gauss::points; ++m) {
    if (m != j) product *= (place - gauss::places[m]) / (gauss::places[j] - gauss::places[m]);
  }
  return product;
}

}  // namespace

Measures measure(const Model& model, const World& world, const State& state, double time,
                 Scratch& scratch) {
  carry(model, state, time, scratch);
  Measures m;
  m.root_torque = -1.0 * state.torque;
  for (int s = 0; s < std::ssize(model.sites); ++s) {
    const Site& site = model.sites[s];
    const Posture::Point& point = scratch.posture[s];
    const Vector place = state.helix.root.position + point.arm;
    const Vector momentum = site.mass * state.velocities[s];
    const double spin = site.weight * model.materials[site.element].inertia * state.spins[s];
    m.mass += site.mass;
    m.mass_moment += site.mass * place;
    m.momentum += momentum;
    m.angular_momentum += cross(place, momentum) + spin * point.tangent;
    m.kinetic_energy += (dot(momentum, state.velocities[s]) + spin * state.spins[s]) / 2;
    m.root_force = m.root_force - state.pulls[s];
    m.root_torque += cross(state.pulls[s], point.arm);
  }
  m.potential_energy = -dot(world.gravity, m.mass_moment);
  for (int e = 0; e < state.helix.elements(); ++e) {
    const double length = state.helix.lengths[e];
    const Vector& k = model.materials[e].stiffness;
    const auto [twist, first, second] = moments_of(model, state.helix, e);
    m.twisting_energy += length / 2 * twist * twist / k.x;
    m.bending_energy += length / 2 * (first * first / k.y + second * second / k.z);
    m.piece_turn = std::max(m.piece_turn, length * norm(state.helix.rates(e)) / model.pieces[e]);
  }
  find_contacts(model, world, state, {time, time}, scratch);
  for (const Contact& contact : scratch.contacts)
    m.penetration = std::max(m.penetration, -contact.gap);
  return m;
}

double locking(const Helix& helix) {
  const double length = helix.length();
  double beyond = 1;
  double lost = 0;
  for (int e = 0; e < helix.elements(); ++e) {
    // An element's part in the sag of a cantilever under its weight.
    const double next = beyond - helix.lengths[e] / length;
    const double weight = std::pow(beyond, 4) - std::pow(next, 4);
    const double half = helix.lengths[e] * norm(helix.rates(e)) / 2;
    if (half > 0) lost += weight * (1 - std::pow(std::sin(half) / half, 2));
    beyond = next;
  }
  return lost;
}

void read_evenly(const Model& model, const State& state, int edges,
                 std::vector<Reading>& readings) {
  const Helix& helix = state.helix;
  // The sites of the nodes, and the pull of each node and all after it.
  std::vector<int> nodes;
  for (int s = 0; s < std::ssize(model.sites); ++s) {
    if (model.sites[s].node >= 0) nodes.push_back(s);
  }
  std::vector<Vector> beyond(nodes.size() + 1);
  for (std::size_t n = nodes.size(); n-- > 0;) beyond[n] = beyond[n + 1] + state.pulls[nodes[n]];

  readings.resize(edges + 1);
  const double slack = 1e-9 * model.length;
  Vector points;
  int s = static_cast<int>(model.sites.size()) - 1;
  int piece = static_cast<int>(nodes.size()) - gauss::points;
  for (int v = edges; v >= 0; --v) {
    const double distance = model.length * v / edges;
    for (; s >= 0 && model.sites[s].distance > distance - slack; --s) {
      if (model.sites[s].node < 0) points += state.pulls[s];
    }
    const auto place_in_piece = [&] {
      const Site& first = model.sites[nodes[piece]];
      return gauss::places[0] + (distance - first.distance) / first.weight * gauss::weights[0];
    };
    while (piece > 0 && place_in_piece() < -1e-9) piece -= gauss::points;
    const double place = place_in_piece();
    const gauss::Row before = gauss::weights_to(place);
    Reading& reading = readings[v] = {};
    reading.force = points + beyond[piece];
    for (int g = 0; g < gauss::points; ++g) {
      reading.velocity += lagrange(g, place) * state.velocities[nodes[piece + g]];
      reading.force += -before[g] / gauss::weights[g] * state.pulls[nodes[piece + g]];
    }
    const int e = model.sites[nodes[piece]].element;
    const int other = piece > 0 && place < 1e-9 ? model.sites[nodes[piece - 1]].element : e;
    reading.rates = 0.5 * (helix.rates(e) + helix.rates(other));
    reading.moments = 0.5 * (moments_of(model, helix, e) + moments_of(model, helix, other));
  }
  readings.front().velocity = state.velocities.front();
}

}  // namespace lissom::strand
