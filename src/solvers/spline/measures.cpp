#include "solvers/spline/measures.hpp"

#include <algorithm>
#include <numbers>

#include "solvers/spline/elastic.hpp"

namespace lissom::spline {
namespace {

struct StretchPoint {
  double share = 0;
  double strain = 0;
  double tension = 0;
};

/// Along the line through the two nearest. Between its points, the reduced rule leaves the strain
/// of a stiff beam without meaning.
StretchPoint stretch_at(const std::vector<StretchPoint>& points, double share) {
  const auto next = std::ranges::upper_bound(points.begin() + 1, points.end() - 1, share, {},
                                             &StretchPoint::share);
  const StretchPoint& last = *(next - 1);
  const double part = (share - last.share) / (next->share - last.share);
  return {share, last.strain + part * (next->strain - last.strain),
          last.tension + part * (next->tension - last.tension)};
}

}  // namespace

void add_totals(const Model& model, const State& state, const Vector& gravity, Totals& totals) {
  for (int k = 0; k < std::ssize(model.spans); ++k) {
    const Span& span = model.spans[k];
    const Strain<Four> strain = span_strain(state, k);
    const Vec3<Four> change = strain.rates - span.natural;
    const Vec3<Four> moments = span.length * moments_of(strain.rates, span.stiffness, span.natural);
    const Four stretch = state.spans[k].stretch - Four(1);
    totals.stretching_energy +=
        (span.stretch_length * span_tension(model, state, k) * stretch).sum() / 2;
    totals.bending_energy += (moments.x * change.x + moments.y * change.y).sum() / 2;
    totals.twisting_energy += (moments.z * change.z).sum() / 2;
    totals.largest_bend = std::max(
        totals.largest_bend, (span.length * sqrt(change.x * change.x + change.y * change.y)).sum());
    Four spin;
    for (int i = 0; i < 4; ++i) spin += state.velocities[span.first + i].roll() * span.value[i];
    totals.angular_momentum += blend(span.length * span.inertia * spin, strain.frame.tangent);
  }
  for (int i = 0; i < model.points(); ++i) {
    const Vector place = state.points[i].place();
    const Four momentum = row_times(model.mass, i, state.velocities);
    totals.kinetic_energy += (momentum * state.velocities[i]).sum() / 2;
    totals.gravity_energy -= model.masses[i] * dot(gravity, place);
    totals.mass += model.masses[i];
    totals.mass_moment += model.masses[i] * place;
    totals.momentum += momentum.place();
    totals.angular_momentum += cross(place, momentum.place());
  }
}

std::vector<Cut> cuts_of(const Model& model, const State& state,
                         std::span<const Station> stations) {
  std::vector<Strain<Four>> strains;
  std::vector<StretchPoint> stretches;
  strains.reserve(model.spans.size());
  for (int k = 0; k < std::ssize(model.spans); ++k) {
    strains.push_back(span_strain(state, k));
    const Four tension = span_tension(model, state, k);
    for (int lane = 0; lane < model.spans[k].stretch_points; ++lane) {
      stretches.push_back(
          {model.spans[k].stretch_share[lane], state.spans[k].stretch[lane] - 1, tension[lane]});
    }
  }
  std::vector<Cut> cuts;
  cuts.reserve(stations.size());
  for (const Station& s : stations) {
    const Strain<Four>& strain = strains[s.span];
    const Vec3<Four> moments =
        moments_of(strain.rates, model.spans[s.span].stiffness, model.spans[s.span].natural);
    const Four at = s.at(state.points);
    const Four rate = s.at(state.velocities);
    const Vector slope = s.slope_at(state.points).place();
    const Vector tangent = (1 / norm(slope)) * slope;
    const auto across = [&](const Vector& v) { return v - dot(v, tangent) * tangent; };
    Vector normal = across(blend(s.from_gauss, strain.frame.normal));
    normal = (1 / norm(normal)) * normal;
    const Vector director =
        std::cos(at.roll()) * normal + std::sin(at.roll()) * cross(tangent, normal);
    const Vector moment = across(
        blend(s.from_gauss, moments.x * strain.frame.director + moments.y * strain.frame.across));
    const StretchPoint stretch = stretch_at(stretches, s.share);
    cuts.push_back(
        {.position = at.place(),
         .velocity = rate.place(),
         .director = director,
         .spin = rate.roll(),
         .curvature = (1 / dot(slope, slope)) * cross(slope, s.bend_at(state.points).place()),
         .twist = (s.from_gauss * strain.rates.z).sum(),
         .strain = stretch.strain,
         .tension = stretch.tension,
         .bending_moment = moment,
         .moments = {dot(moment, director), dot(moment, cross(tangent, director)),
                     (s.from_gauss * moments.z).sum()}});
  }
  return cuts;
}

double von_mises(const Cut& cut, double first_axis, double second_axis) {
  using std::numbers::pi;
  const double area = pi * first_axis * second_axis;
  // The stresses at the ends of the two semi-axes.
  const double axial = std::abs(cut.tension) / area;
  const double first = 4 * std::abs(cut.moments.y) / (area * first_axis);
  const double second = 4 * std::abs(cut.moments.x) / (area * second_axis);
  const double first_shear = 2 * cut.moments.z / (area * first_axis);
  const double second_shear = 2 * cut.moments.z / (area * second_axis);
  if (first_axis == second_axis || cut.moments.z == 0) {
    const double normal = axial + std::sqrt(first * first + second * second);
    return std::sqrt(normal * normal + 3 * first_shear * first_shear);
  }
  double most = 0;
  for (int degrees = 0; degrees <= 90; ++degrees) {
    const double c = std::cos(degrees * pi / 180);
    const double s = std::sin(degrees * pi / 180);
    const double normal = axial + first * c + second * s;
    const double shear = std::hypot(first_shear * c, second_shear * s);
    most = std::max(most, normal * normal + 3 * shear * shear);
  }
  return std::sqrt(most);
}

}  // namespace lissom::spline
