#include "solvers/strand/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "solvers/strand/quadrature.hpp"

namespace lissom::strand {
namespace {

constexpr double least_probes = 4;
constexpr double most_probes = 64;

gauss::Row scaled(gauss::Row row, double length) {
  for (double& weight : row) weight *= length;
  return row;
}

void add_nodes(Model& model) {
  double passed = 0;
  int node = 0;
  for (int e = 0; e < model.drawn.elements(); ++e) {
    const double step = model.drawn.lengths[e] / model.pieces[e];
    for (int piece = 0; piece < model.pieces[e]; ++piece, node += gauss::points) {
      for (int g = 0; g < gauss::points; ++g) {
        const double within = step * (piece + gauss::places[g]);
        const double weight = step * gauss::weights[g];
        model.sites.push_back({e, node + g, node, scaled(gauss::running[g], step), passed + within,
                               within, weight, weight * model.materials[e].mass});
      }
    }
    passed += model.drawn.lengths[e];
  }
}

Site site_at(const Model& model, double distance, double mass) {
  Site site{.distance = distance, .within = distance, .mass = mass};
  const std::vector<double>& lengths = model.drawn.lengths;
  int& e = site.element;
  for (; e + 1 < model.drawn.elements() && site.within > lengths[e]; ++e) {
    site.within -= lengths[e];
    site.piece += gauss::points * model.pieces[e];
  }
  const double step = lengths[e] / model.pieces[e];
  const int piece = std::min(static_cast<int>(site.within / step), model.pieces[e] - 1);
  site.piece += gauss::points * piece;
  site.row = scaled(gauss::weights_to(site.within / step - piece), step);
  return site;
}

void place_sites(Model& model, std::span<const double> probes) {
  std::vector<Site>& sites = model.sites;
  sites.push_back(site_at(model, 0, 0));
  add_nodes(model);
  const int first_load = static_cast<int>(sites.size());
  for (const Load& load : model.loads) sites.push_back(site_at(model, load.distance, load.mass));
  const int first_probe = static_cast<int>(sites.size());
  for (const double distance : probes) sites.push_back(site_at(model, distance, 0));

  std::vector<int> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int s) { return sites[s].distance; });
  std::vector<Site> sorted;
  sorted.reserve(sites.size());
  for (const int s : order) {
    const int place = static_cast<int>(sorted.size());
    if (s >= first_probe) {
      model.probes.push_back(place);
    } else if (s >= first_load) {
      model.loads[s - first_load].site = place;
    }
    sorted.push_back(sites[s]);
  }
  sites = std::move(sorted);
}

}  // namespace

Vector Wind::at(const Vector& place, double time) const {
  if (gust == Vector{}) return velocity;
  return velocity + std::sin(2 * std::numbers::pi / period * (time - dot(place, slowness))) * gust;
}

Pose Model::root_at(double time) const {
  if (!root) return drawn.root;
  const geometry::Pose<double> moved = root(time);
  Pose pose{moved.position, drawn.root.frame};
  for (Vector& axis : pose.frame.axis) axis = moved.rotation.apply(axis);
  return pose;
}

Model make_model(Design design, const World& world) {
  Model model;
  model.drawn = std::move(design.drawn);
  model.materials = std::move(design.materials);
  model.loads = std::move(design.loads);
  model.length = model.drawn.length();
  Helix natural = model.drawn;
  if (!design.natural.empty()) natural.curvatures = std::move(design.natural);
  for (int e = 0; e < natural.elements(); ++e) {
    model.pieces.push_back(std::max(pieces_for(natural.lengths[e], model.drawn.rates(e)),
                                    pieces_for(natural.lengths[e], natural.rates(e))));
  }
  model.natural = std::move(natural.curvatures);
  place_sites(model, design.probes);
  for (const int probe : model.probes) {
    model.reaches.insert(model.reaches.end(), world.obstacles.size(),
                         model.materials[model.sites[probe].element].radius);
  }
  stiffen(model, world, 1);
  return model;
}

void stiffen(Model& model, const World& world, double factor) {
  model.stiffness.clear();
  double stiffest = 0;
  for (int e = 0; e < model.drawn.elements(); ++e) {
    Vector& own = model.materials[e].stiffness;
    own = factor * own;
    const Vector k = model.drawn.lengths[e] * own;
    model.stiffness.insert(model.stiffness.end(), {k.x, k.y, k.z});
    stiffest = std::max({stiffest, own.y, own.z});
  }
  model.force_scale = 10 * stiffest / (model.length * model.length);
  for (const Site& site : model.sites) model.force_scale += site.mass * norm(world.gravity);
  for (const Load& load : model.loads) {
    model.force_scale += norm(load.force) + norm(load.torque) / model.length;
  }
}

std::vector<double> even_probes(const Helix& helix, const World& world) {
  if (world.obstacles.empty()) return {};
  const double thinnest = std::ranges::min(world.obstacles, {}, &Obstacle::thickness).thickness;
  std::vector<double> distances;
  double passed = 0;
  for (const double length : helix.lengths) {
    const int count =
        static_cast<int>(std::clamp(std::ceil(4 * length / thinnest), least_probes, most_probes));
    for (int k = 1; k <= count; ++k) distances.push_back(passed + length * k / count);
    passed += length;
  }
  return distances;
}

State drawn_state(const Model& model, const World& world) {
  State state;
  state.helix = model.drawn;
  state.rates.resize(model.natural.size());
  state.velocities.resize(model.sites.size());
  state.spins.resize(model.sites.size());
  for (const Site& site : model.sites) state.pulls.push_back(site.mass * world.gravity);
  state.grips.resize(model.reaches.size());
  return state;
}

void visit_numbers(State& state, const std::function<void(std::span<double>)>& visit) {
  const auto each = [&]<class T>(T* first, std::size_t count) {
    static_assert(sizeof(T) % sizeof(double) == 0);
    visit({reinterpret_cast<double*>(first), count * (sizeof(T) / sizeof(double))});
  };
  each(&state.helix.root, 1);
  visit(state.helix.curvatures);
  visit(state.rates);
  each(state.velocities.data(), state.velocities.size());
  visit(state.spins);
  each(state.pulls.data(), state.pulls.size());
  each(state.grips.data(), state.grips.size());
  each(&state.torque, 1);
}

}  // namespace lissom::strand
