#include "solvers/strand/surroundings.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::strand {
namespace {

/// Of the length. No accepted step moves a probe so far against the root.
constexpr double look_ahead = 0.3;
/// Of the length: the slide over which friction falls from static to kinetic.
constexpr double breakaway = 1e-4;

/// The derivative of an obstacle's normal, over a distance that spans a mesh's facets.
Tensor curvature_of(const Obstacle& obstacle, const geometry::Pose<double>& pose,
                    const Vector& place, double step) {
  const auto slope = [&](const Vector& shift) {
    return pose.rotation.apply(obstacle.distance(pose.to_body(place + shift)).normal -
                               obstacle.distance(pose.to_body(place - shift)).normal) /
           (2 * step);
  };
  const Vector x = slope({step, 0, 0});
  const Vector y = slope({0, step, 0});
  const Vector z = slope({0, 0, step});
  return {x.x, y.y, z.z, (x.y + y.x) / 2, (x.z + z.x) / 2, (y.z + z.y) / 2};
}

}  // namespace

Vector carry(const Model& model, const State& state, double time, Scratch& scratch) {
  scratch.helix = state.helix;
  const Pose& from = state.helix.root;
  const Pose& to = scratch.helix.root = model.root_at(time);
  scratch.posture.place(model, scratch.helix);
  scratch.carried.assign(model.sites.size(), to.position - from.position);
  if (from.frame.axis == to.frame.axis) return {};
  for (int s = 0; s < std::ssize(model.sites); ++s) {
    const Vector& arm = scratch.posture[s].arm;
    scratch.carried[s] += arm - from.frame.to_world(to.frame.to_local(arm));
  }
  Vector sine;
  double cosine = -0.5;
  for (int c = 0; c < 3; ++c) {
    sine += 0.5 * cross(from.frame.axis[c], to.frame.axis[c]);
    cosine += 0.5 * dot(from.frame.axis[c], to.frame.axis[c]);
  }
  return norm(sine) > 0 ? std::atan2(norm(sine), cosine) / norm(sine) * sine : Vector{};
}

void find_contacts(const Model& model, const World& world, const State& state, Span span,
                   Scratch& scratch) {
  scratch.contacts.clear();
  scratch.before.assign(world.obstacles.size(), {});
  scratch.after.assign(world.obstacles.size(), {});
  for (std::size_t o = 0; o < world.obstacles.size(); ++o) {
    if (!world.obstacles[o].track) continue;
    scratch.before[o] = world.obstacles[o].track(span.from);
    scratch.after[o] = world.obstacles[o].track(span.to);
  }
  int slot = 0;
  for (const int site : model.probes) {
    const Material& material = model.materials[model.sites[site].element];
    const Vector place = scratch.helix.root.position + scratch.posture[site].arm;
    for (std::size_t o = 0; o < world.obstacles.size(); ++o, ++slot) {
      if (std::isinf(model.reaches[slot])) continue;
      const Obstacle& obstacle = world.obstacles[o];
      const geometry::Rotation<double>& rotation = scratch.after[o].rotation;
      const Vector local = scratch.after[o].to_body(place);
      const auto [distance, normal] = obstacle.distance(local);
      const Vector slip = local - scratch.before[o].to_body(place - scratch.carried[site]);
      const double gap = distance - model.reaches[slot];
      if (gap > look_ahead * model.length + norm(slip)) continue;

      const Grip& grip = state.grips[slot];
      const double friction =
          std::lerp(std::sqrt(material.friction * obstacle.friction),
                    std::sqrt(material.kinetic_friction * obstacle.kinetic_friction),
                    std::min(1.0, grip.slid / (breakaway * model.length)));
      const Vector trial = across(grip.force - model.sticking_stiffness() * slip, normal) -
                           model.contact_stiffness() * gap * normal;
      scratch.contacts.push_back({.site = site,
                                  .slot = slot,
                                  .normal = rotation.apply(normal),
                                  .gap = gap,
                                  .trial = rotation.apply(trial),
                                  .slip = rotation.apply(slip),
                                  .friction = friction,
                                  .bound = friction * std::max(0.0, dot(grip.force, normal)),
                                  .slid = grip.slid,
                                  .force = rotation.apply(grip.force)});
    }
  }
}

ContactLaw coulomb_law(const Model& model) {
  return {.limit = ContactLaw::Limit::bounded,
          .normal_stiffness = model.contact_stiffness(),
          .sticking_stiffness = model.sticking_stiffness(),
          .tolerance = 1e-18 * model.force_scale * model.length};
}

bool contacts_hold(const World& world, const Scratch& scratch) {
  return std::ranges::all_of(scratch.contacts, [&](const Contact& contact) {
    const double thickness = world.obstacles[contact.slot % world.obstacles.size()].thickness;
    const double travel = std::max(norm(contact.slip), norm(scratch.posture.shift(contact.site)));
    return travel <= std::max(contact.gap / 2, thickness / 8);
  });
}

void keep_contacts(const Scratch& scratch, State& state) {
  std::ranges::fill(state.grips, Grip{});
  for (const Contact& contact : scratch.contacts) {
    const geometry::Pose<double>& pose = scratch.after[contact.slot % scratch.after.size()];
    state.grips[contact.slot] = {pose.rotation.undo(contact.force), contact.slid};
    state.pulls[contact.site] += contact.force;
  }
}

void add_loads(const Model& model, Span span, std::span<Push> pushes) {
  for (const Load& load : model.loads) {
    const double share = load.share ? load.share(span.from, span.to) : 1;
    pushes[load.site].force += share * load.force;
    pushes[load.site].torque += share * load.torque;
  }
}

double drag_of(const Model& model, const Wind& wind, int site, const Vector& tangent,
               const Vector& relative) {
  const Site& at = model.sites[site];
  return wind.density * wind.coefficient * model.materials[at.element].radius * at.weight *
         norm(across(relative, tangent));
}

void add_elastic_forces(const Model& model, const Helix& helix, std::span<double> forces) {
  for (std::size_t i = 0; i < forces.size(); ++i) {
    forces[i] -= model.stiffness[i] * (helix.curvatures[i] - model.natural[i]);
  }
}

void add_contact_stiffness(const Model& model, const World& world, const Scratch& scratch,
                           Dense& springs, Dense& hessian) {
  std::vector<Form> own;
  std::vector<Form> curved;
  for (const Contact& contact : scratch.contacts) {
    const double push = dot(contact.force, contact.normal);
    if (push <= 1e-9 * model.force_scale) continue;
    const double sticking = contact.friction > 0 ? model.sticking_stiffness() : 0;
    own.push_back({contact.site, axial(contact.normal, model.contact_stiffness(), sticking), {}});
    if (sticking > 0) continue;
    const std::size_t o = contact.slot % world.obstacles.size();
    const Obstacle& obstacle = world.obstacles[o];
    const Tensor c = curvature_of(obstacle, scratch.after[o],
                                  scratch.helix.root.position + scratch.posture[contact.site].arm,
                                  std::min(model.length, obstacle.thickness) / 20);
    curved.push_back(
        {contact.site,
         {-push * c.xx, -push * c.yy, -push * c.zz, -push * c.xy, -push * c.xz, -push * c.yz},
         {}});
  }
  scratch.posture.add_forms(own, springs);
  scratch.posture.add_forms(curved, hessian);
}

}  // namespace lissom::strand
