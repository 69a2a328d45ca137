#include "solvers/vortex/tube_circulation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "solvers/vortex/reseed/partners.hpp"

namespace lissom::vortex {
namespace {

using Vec = Vec3<double>;

/// The core's weight at this distance is 0.3% of that at its centre.
constexpr double ball_in_cores = 4;
constexpr std::ptrdiff_t places_examined = 8;

/// The segments of one or more cells of a grid.
struct Bin {
  double weight = 0;
  const Segment* heaviest = nullptr;
  double heaviest_weight = 0;
};

Vec middle_of(const Segment& segment) { return 0.5 * (segment.start + segment.end); }

/// A segment from each of the cells that hold the most strength.
std::vector<const Segment*> densest_places(const std::vector<Segment>& segments, double cell) {
  std::vector<Bin> bins(segments.size());
  for (const Segment& segment : segments) {
    const Vec p = middle_of(segment) / cell;
    const std::uint64_t key = CellKeys::pack(CellKeys::coordinate(p.x), CellKeys::coordinate(p.y),
                                             CellKeys::coordinate(p.z));
    Bin& bin = bins[(key * odd_mixer >> 32U) % bins.size()];
    const double weight =
        std::abs(segment.circulation) * std::min(cell, norm(segment.end - segment.start));
    bin.weight += weight;
    if (weight > bin.heaviest_weight) bin = {bin.weight, &segment, weight};
  }
  std::erase_if(bins, [](const Bin& bin) { return bin.heaviest == nullptr; });
  const auto last = bins.begin() + std::min(places_examined, std::ssize(bins));
  std::partial_sort(bins.begin(), last, bins.end(), [](const Bin& a, const Bin& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.heaviest < b.heaviest;
  });
  std::vector<const Segment*> places(last - bins.begin());
  std::transform(bins.begin(), last, places.begin(), [](const Bin& bin) { return bin.heaviest; });
  return places;
}

/// The parts of segments within a ball, of those that run the same way as some strength.
struct Bundle {
  Vec center;
  /// [m^3/s]
  Vec strength;
};

/// The bundle in a ball about guess.center, with its own centroid.
Bundle gather(const std::vector<Segment>& segments, const Bundle& guess, double radius) {
  Vec strength;
  Vec moment;
  double weight = 0;
  for (const Segment& segment : segments) {
    // The line start + t along is in the ball where a t^2 + 2 b t + c < 0.
    const Vec along = segment.end - segment.start;
    const Vec offset = segment.start - guess.center;
    const double a = dot(along, along);
    const double b = dot(along, offset);
    const double c = dot(offset, offset) - radius * radius;
    if (c > 0 && c + 2 * std::min(b, 0.0) > 0) continue;  // Most are far away.
    const double discriminant = b * b - a * c;
    if (!(discriminant > 0) || segment.circulation * dot(along, guess.strength) <= 0) continue;
    const double enter = std::clamp((-b - std::sqrt(discriminant)) / a, 0.0, 1.0);
    const double leave = std::clamp((-b + std::sqrt(discriminant)) / a, 0.0, 1.0);
    const Vec part = segment.circulation * (leave - enter) * along;
    strength += part;
    moment += norm(part) * (offset + (enter + leave) / 2 * along);
    weight += norm(part);
  }
  return {weight > 0 ? guess.center + moment / weight : guess.center, strength};
}

}  // namespace

double tube_circulation(const std::vector<Segment>& segments, double core_radius) {
  const double radius = ball_in_cores * core_radius;
  double strongest = 0;
  for (const Segment& s : segments) strongest = std::max(strongest, std::abs(s.circulation));
  for (const Segment* place : densest_places(segments, radius)) {
    // The segment may lie at the rim of its bundle, so look again from the middle of that.
    Bundle bundle{middle_of(*place), place->circulation * (place->end - place->start)};
    for (int look = 0; look < 2; ++look) {
      bundle = gather(segments, bundle, radius);
      // Less a rounding, so that a single straight line gives its own circulation.
      strongest = std::max(strongest, (1 - 1e-9) * norm(bundle.strength) / (2 * radius));
    }
  }
  return strongest;
}

}  // namespace lissom::vortex
