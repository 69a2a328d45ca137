#include "solvers/rigid/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solvers/rod/measures.hpp"

namespace lissom::rigid {
namespace {

using Point = Vec3<double>;
using Form = geometry::DistanceField<double>::Form;

int bundles_of(long items) { return static_cast<int>((items + bundle_size - 1) / bundle_size); }

/// The last is the floor's, which begins where all sites, bundles and samples end.
std::vector<BodyRow> rows_of(const Model& model) {
  std::vector<BodyRow> rows;
  BodyRow next{};
  for (const Body& body : model.bodies) {
    BodyRow& row = rows.emplace_back(next);
    row.is_free = body.freedom == Freedom::free ? 1 : 0;
    row.is_sphere = body.field.form == Form::sphere ? 1 : 0;
    row.sites = static_cast<int>(body.sites.size());
    row.floor_sites = body.floor_sites;
    row.rings = static_cast<int>(
        std::ranges::count_if(body.sites, [](const Site& site) { return site.ring > 0; }));
    if (body.grid) {
      const Vec3<int> counts = vec_cast<int>(body.field.counts);
      row.grid = {next.grid.first, counts.x, counts.y, counts.z};
      next.grid.first += static_cast<int>(body.grid->samples.size());
    }
    next.first_site += row.sites;
    next.first_bundle += bundles_of(row.sites);
  }
  rows.push_back(next);
  return rows;
}

std::vector<Beside> beside_of(const rod::Model& rods) {
  std::vector<Beside> beside;
  for (int v = 0; v < rods.vertices(); ++v) {
    const auto [before, after] = rod::edges_at(rods, v);
    beside.push_back({after < 0 ? rods.edges[before].from : rods.edges[after].to, after});
  }
  return beside;
}

void lay_out_lists(const Model& model, const rod::Model& rods, autodiff::Plan& plan,
                   Layout& layout) {
  const long vertices = rods.vertices();
  const long free = model.count(Freedom::free);
  const long encounters = plan.room() * (2L * bundles_of(vertices) + 4 * free);
  const long contacts = plan.room() * (vertices + 16 * free);
  layout.beside = plan.table(beside_of(rods));
  layout.rod_bundles = plan.scratch<SiteOf>(bundles_of(vertices));
  layout.counts = plan.table<Counts>(1);
  layout.encounters = plan.table<Encounter>(encounters);
  layout.slots = plan.table(encounters * bundle_size);
  layout.list = plan.table<ContactRow>(contacts);
  layout.probes = plan.scratch<Probe>(contacts);
  layout.contacts = plan.scratch<Contact>(contacts);
  layout.sequence = autodiff::lay_out_sequence(plan, contacts, vertices);
}

Site ball_round(std::span<const Site> sites) {
  geometry::Bounds bounds{sites.front().center, sites.front().center};
  for (const Site& site : sites) bounds.include(site.center);
  Site ball{.center = bounds.center()};
  for (const Site& site : sites) {
    ball.radius = std::max(ball.radius, norm(site.center - ball.center) + site.radius + site.ring);
  }
  return ball;
}

Symmetric<double> inverse_of(const Symmetric<double>& m) {
  const Point x{m.xx, m.xy, m.xz};
  const Point y{m.xy, m.yy, m.yz};
  const Point z{m.xz, m.yz, m.zz};
  const double determinant = dot(x, cross(y, z));
  const Point first = cross(y, z) / determinant;
  const Point second = cross(z, x) / determinant;
  return {first.x, second.y, cross(x, y).z / determinant, first.y, first.z, second.z};
}

Solid<double> floor_at(double height) {
  Solid<double> floor{};
  floor.center.z = height;
  floor.axis.z = 1;
  floor.is_flat = 1;
  floor.extent = {far_away, far_away, 0};
  floor.reach = far_away;
  return floor;
}

}  // namespace

std::string batch_key(const Model& model) {
  std::string key = model.floor ? " floor" : "";
  const std::vector<BodyRow> rows = rows_of(model);
  for (std::size_t b = 0; b < model.bodies.size(); ++b) {
    const Body& body = model.bodies[b];
    key += fmt::format(" b{}{} {} {} {} {:x}", static_cast<int>(body.freedom), rows[b].is_sphere,
                       rows[b].sites, rows[b].floor_sites, rows[b].rings,
                       body.grid ? body.grid->hash : 0);
  }
  return key;
}

Layout lay_out(const Model& model, const rod::Model& rods, autodiff::Plan& plan) {
  Layout layout;
  if (model.is_empty()) return layout;
  layout.floor = static_cast<int>(model.bodies.size());
  std::vector<int> moving;
  for (const Freedom freedom : {Freedom::driven, Freedom::free}) {
    for (int b = 0; b < layout.floor; ++b) {
      if (model.bodies[b].freedom == freedom) moving.push_back(b);
    }
  }
  const std::vector<BodyRow> rows = rows_of(model);
  layout.moving = plan.table(moving);
  layout.driven = model.count(Freedom::driven);
  layout.has_meshes = rows.back().grid.first > 0;

  const int records = layout.floor + (model.floor ? 1 : 0);
  layout.bodies = plan.array<BodyRecord>(records);
  layout.materials = plan.array<MaterialOf>(records);
  layout.inertias = plan.array<Inertia>(layout.floor);
  layout.solids = plan.array<Solid>(records);
  layout.rows = plan.table(rows);
  layout.sites = plan.array<SiteOf>(rows.back().first_site);
  layout.supports = plan.array<SupportOf>(layout.sites.count);
  layout.site_bundles = plan.array<SiteOf>(rows.back().first_bundle);
  layout.skins =
      plan.array<Skin>(rods.vertices() + (layout.floor > 0 ? std::ssize(rods.edges) : 0));
  layout.on_floor = plan.table(model.floor ? rods.vertices() : 0);
  layout.floor_contacts = plan.scratch<FloorContact>(layout.on_floor.count);
  if (layout.floor > 0) lay_out_lists(model, rods, plan, layout);
  return layout;
}

std::vector<float> samples_of(const Model& model) {
  std::vector<float> all;
  for (const Body& body : model.bodies) {
    if (body.grid) all.insert(all.end(), body.grid->samples.begin(), body.grid->samples.end());
  }
  return all;
}

double grid_bytes(const Model& model) {
  return 3.0 * sizeof(float) * rows_of(model).back().grid.first;
}

Solid<double> solid_of(const Body& body) {
  const geometry::DistanceField<double>& field = body.field;
  Solid<double> solid{};
  solid.center = field.origin;
  solid.axis = field.frame.z;
  solid.extent = 0.5 * (body.bounds.high - body.bounds.low);
  solid.reach = norm(body.bounds.center()) + norm(solid.extent) + field.spacing;
  solid.thickness = body.thickness;
  solid.curving = body.thickness;
  switch (field.form) {
    case Form::sphere: solid.rounding = field.radius; break;
    case Form::box:
      solid.half = field.half;
      solid.curving = 0;
      solid.fewest_points = 2;
      break;
    case Form::cylinder:
      // Being so wide in y, the box never has its nearest face there.
      solid.half = {field.radius, far_away, field.half.z};
      solid.revolves = 1;
      solid.curving = field.radius;
      break;
    case Form::cone: {
      const Point shift = body.bounds.center() - field.origin;
      solid.extent += Point{std::abs(shift.x), std::abs(shift.y), std::abs(shift.z)};
      solid.half = {field.radius, far_away, field.half.z};
      solid.revolves = 1;
      solid.half_side = std::hypot(field.radius / 2, field.half.z);
      solid.side_cosine = field.half.z / solid.half_side;
      solid.side_sine = field.radius / 2 / solid.half_side;
      break;
    }
    case Form::torus:
      solid.rounding = field.tube_radius;
      solid.ring = field.radius;
      solid.revolves = 1;
      break;
    case Form::grid:
      // A mesh may have edges as sharp as a box's.
      solid.curving = 0;
      solid.fewest_points = 2;
      solid.spacing = field.spacing;
      solid.inverse_spacing = 1 / field.spacing;
      solid.half = field.spacing / 2 * (vec_cast<double>(field.counts) - Point{1, 1, 1});
      solid.center = field.origin + solid.half;
      solid.extent += field.spacing * Point{1, 1, 1};
      break;
  }
  return solid;
}

void fill(const Layout& layout, const Model& model, autodiff::Image& image) {
  const std::vector<BodyRow> rows = rows_of(model);
  for (int b = 0; b < layout.floor; ++b) {
    const Body& body = model.bodies[b];
    image.at(layout.solids, b) = solid_of(body);
    if (body.freedom == Freedom::free) {
      image.at(layout.inertias, b) = {body.inertia, inverse_of(body.inertia)};
    }
    for (int k = 0; k < rows[b].sites; ++k) {
      image.at(layout.sites, rows[b].first_site + k) = body.sites[k];
      if (k % bundle_size != 0) continue;
      image.at(layout.site_bundles, rows[b].first_bundle + k / bundle_size) =
          ball_round(std::span(body.sites).subspan(k, std::min(bundle_size, rows[b].sites - k)));
    }
  }
  if (!model.floor) return;
  image.at(layout.solids, layout.floor) = floor_at(model.floor->height);
  image.at(layout.bodies, layout.floor).axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
}

void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair) {
  for (int b = 0; b < layout.floor; ++b) {
    BodyRecord<double>& record = image.at(layout.bodies, b);
    geometry::Pose<double>& pose = state.bodies.at(b);
    pair(record.position, pose.position);
    pair(record.axes.x, pose.rotation.x);
    pair(record.axes.y, pose.rotation.y);
    pair(record.axes.z, pose.rotation.z);
    pair(record.velocity, pose.velocity);
    pair(record.spin, pose.spin);
  }
  for (int k = 0; k < layout.supports.count; ++k) {
    pair(image.at(layout.supports, k), state.supports.at(k));
  }
}

void pair_materials(const Layout& layout, autodiff::Image& image, Materials& materials,
                    autodiff::Pairing& pair) {
  for (int b = 0; b < layout.materials.count; ++b) {
    pair(image.at(layout.materials, b),
         b < layout.floor ? materials.bodies.at(b) : materials.floor);
  }
}

}  // namespace lissom::rigid
