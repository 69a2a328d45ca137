#include "solvers/rod_contact/layout.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/rod_contact/pairs.hpp"

namespace lissom::rod_contact {
namespace {

/// Thin enough that the next edges along a rod are no candidates, but no thinner than a hair
/// crosses in some steps. It changes the cost alone.
double skin_of(const rod::Model& model) {
  std::vector<double> skins;
  skins.reserve(model.edges.size());
  for (const rod::Edge& edge : model.edges) {
    skins.push_back(std::clamp(edge.radius, 0.05 * edge.length, 0.4 * edge.length));
  }
  const auto middle = skins.begin() + std::ssize(skins) / 2;
  std::ranges::nth_element(skins, middle);
  return *middle;
}

}  // namespace

Layout lay_out(const rod::Model& model, const Settings& settings, autodiff::Plan& plan) {
  if (!settings.enabled || model.edges.empty()) return {};
  const auto edges = static_cast<int>(model.edges.size());
  const int vertices = model.vertices();
  Layout layout;
  layout.tuning = plan.array<Tuning>(1);
  layout.age = plan.array<Age>(1);
  layout.capsules = plan.array<Capsule>(edges);
  layout.first_overlaps = plan.array<Given>(edges);
  layout.places = plan.table(places_of(model, settings));

  layout.outlook = plan.scratch<Outlook>(1);
  layout.run_length = static_cast<int>(2 * std::sqrt(vertices));
  layout.spans = plan.scratch<Box>(2L * ((vertices - 1) / layout.run_length + 1));
  layout.anchors = plan.scratch<Vec3>(vertices);
  layout.allowed_travel = plan.scratch<Given>(1);
  layout.boxes = plan.scratch<Box>(2L * leaves_for(edges));
  layout.highest = plan.table(layout.boxes.count);
  layout.buckets = plan.table<Bucket>(16L * ((edges + 3) / 4));
  layout.counts = plan.table<Counts>(1);

  const long capacity = (edges / 2L + 4) * plan.room();
  layout.contacts = plan.scratch<Contact>(capacity);
  layout.pairs = plan.table<Pair>(capacity);
  layout.sequence = autodiff::lay_out_sequence(plan, capacity, vertices);
  layout.candidates = plan.table<Pair>(6 * capacity);
  layout.is_near = plan.table(layout.candidates.count);
  return layout;
}

void fill(const Layout& layout, const rod::Model& model, const Settings& settings,
          autodiff::Image& image) {
  if (!layout.is_enabled()) return;
  image.at(layout.tuning, 0) = {skin_of(model), 1 / settings.easing_time};
  const std::vector<Capsule<double>> capsules = capsules_of(model);
  const std::vector<double> overlaps = first_overlaps(model, settings);
  for (int e = 0; e < layout.capsules.count; ++e) {
    image.at(layout.capsules, e) = capsules[e];
    image.at(layout.first_overlaps, e).value = overlaps[e];
  }
}

void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair) {
  if (layout.is_enabled()) pair(image.at(layout.age, 0).value, state.age);
}

}  // namespace lissom::rod_contact
