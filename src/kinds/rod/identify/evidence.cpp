#include "kinds/rod/identify/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "formats/csv.hpp"
#include "formats/png.hpp"
#include "kinds/rod/identify/camera.hpp"
#include "scene/rod_places.hpp"
#include "scene/values.hpp"
#include "studies/identification/markers.hpp"
#include "studies/identification/overlap.hpp"

namespace lissom::kinds::rods {
namespace {

using config::Value;
using geometry::Camera;
using identification::Marker;
using identification::Picture;

/// Masks are averaged down while a rod keeps this radius [pixels], which loses little of its place.
constexpr double least_radius = 2;
constexpr double most_pixels = 1e6;
constexpr int least_side = 64;
/// Times in tables are rounded.
constexpr double time_slack = 1 + 1e-9;
constexpr int looks_along_path = 100;

/// The radius of the thinnest edge that the camera sees at the start, or else of a rod where a hold
/// takes it [pixels]. Refuses a camera that sees neither.
double radius_seen(const Value& key, const Camera& camera, const RodCase& scene) {
  const rod::Model& rods = scene.model.rods;
  double least = HUGE_VAL;
  const auto look = [&](const Vec3<double>& place, int vertex) {
    const auto point = camera.project(place);
    if (!point || !camera.shows(*point)) return;
    const double radius =
        rods.edges[scene::edge_at(rods.rods[scene::rod_of(rods, vertex)], vertex)].radius;
    least = std::min(least, std::min(camera.fx, camera.fy) * radius / point->depth);
  };
  for (int vertex = 0; vertex < rods.vertices(); ++vertex)
    look(rods.start.positions[vertex], vertex);
  for (std::size_t h = 0; h < rods.handles.size(); ++h) {
    for (int k = 1; k <= looks_along_path; ++k) {
      look(scene.drives[h].path.position(scene.duration() * k / looks_along_path),
           rods.handles[h].vertex);
    }
  }
  if (std::isfinite(least)) return least;
  const auto root = camera.project(rods.start.positions.front());
  key.fail(fmt::format(
      "{}, at {}, sees no rod at the start and no hold on its way: {}, is {}; check its pose and "
      "that lengths are in metres",
      key.path(), scene::point_text(camera.position()), scene.vertex_text(0, rods.start.positions),
      root ? fmt::format("at pixel [{:.0f}, {:.0f}] of {} x {}", root->u, root->v, camera.width,
                         camera.height)
           : "behind it or far to its side"));
}

int shrinking_factor(const Camera& camera, double radius) {
  const double pixels = static_cast<double>(camera.width) * camera.height;
  const double wanted = std::max(radius / least_radius, std::ceil(std::sqrt(pixels / most_pixels)));
  const int most = std::max(1, std::min(camera.width, camera.height) / least_side);
  return static_cast<int>(std::min<double>(wanted, most));
}

/// For pictures that are shrunk by the factor.
Camera shrunk(Camera camera, int factor) {
  camera.width /= factor;
  camera.height /= factor;
  camera.fx /= factor;
  camera.fy /= factor;
  camera.cx = (camera.cx + 0.5) / factor - 0.5;
  camera.cy = (camera.cy + 0.5) / factor - 0.5;
  return camera;
}

Picture read_picture(const Value& file, const Value& view, const Camera& camera, int factor) {
  formats::Mask mask = formats::read_mask(file.file());
  const auto refuse = [&](const std::string& fault) {
    file.fail(fmt::format("{}, {}, {}", file.path(), file.file().string(), fault));
  };
  if (mask.width != camera.width || mask.height != camera.height) {
    refuse(fmt::format("has {} x {} pixels; expected {} x {}, the size of its camera", mask.width,
                       mask.height, camera.width, camera.height));
  }
  const bool invert = view["invert"].flag();
  if (invert) std::ranges::transform(mask.cover, mask.cover.begin(), [](float c) { return 1 - c; });
  Picture picture = identification::shrunk(mask.cover, mask.width, mask.height, factor);
  const auto [low, high] = std::ranges::minmax(picture.values);
  if (low == high) refuse("is blank; expected a rod in it, so leave it out of the list");
  const double share = std::accumulate(picture.values.begin(), picture.values.end(), 0.0) /
                       static_cast<double>(picture.values.size());
  if (share > 0.5) {
    refuse(fmt::format(
        "takes {:.0f}% of its pixels for rod; expected less than half, so try {}.invert: {}",
        100 * share, view.path(), !invert));
  }
  return picture;
}

void add_view(const Value& view, const RodCase& scene, double duration, Evidence& into) {
  const Camera camera = read_camera(view["camera"]);
  const int factor = shrinking_factor(camera, radius_seen(view["camera"], camera, scene));
  const auto silhouette =
      std::make_shared<const identification::Silhouette>(scene.model.rods, shrunk(camera, factor));
  if (view["masks"].items().empty()) view["masks"].refuse("at least one mask");
  for (const Value& mask : view["masks"].items()) {
    if (mask["time"].real() > time_slack * duration) {
      mask["time"].refuse(fmt::format("at most time.duration, which is {:g} s", duration));
    }
    into.sightings.push_back(
        {mask["time"].real(), std::make_unique<identification::Overlap>(
                                  silhouette, read_picture(mask["file"], view, camera, factor))});
    ++into.count;
  }
}

/// At a share of a rod's length at rest.
Marker marker_at(const rod::Model& model, const rod::Rod& rod, double at) {
  const auto edges = std::span(model.edges).subspan(rod.first_edge, rod.edges());
  double left = 0;
  for (const rod::Edge& edge : edges) left += at * edge.length;
  for (const rod::Edge& edge : edges) {
    if (left <= edge.length) return {edge.from, edge.to, left / edge.length};
    left -= edge.length;
  }
  return {edges.back().from, edges.back().to, 1};
}

void add_track(const Value& track, const RodCase& scene, double duration, Evidence& into) {
  const rod::Model& rods = scene.model.rods;
  const rod::Rod& rod = rods.rods[scene::read_rod_number(track["rod"], rods)];
  std::optional<Camera> camera;
  std::vector<std::string> names{"t", "at", "x", "y", "z"};
  if (track.has("camera")) {
    camera = read_camera(track["camera"]);
    radius_seen(track["camera"], *camera, scene);
    names = {"t", "at", "u", "v"};
  }
  const std::filesystem::path file = track["file"].file();
  const formats::NumberTable table = formats::read_numbers(file, names, names.size() - 2);
  std::map<double, std::vector<Marker>> by_time;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    const auto n = std::span(table.values).subspan(row * names.size(), names.size());
    const auto require = [&](int column, double most, std::string_view what) {
      if (n[column] >= 0 && n[column] <= time_slack * most) return;
      throw InputError(fmt::format("{}:{}: {} is {:g}; expected from 0 to {:g}{}", file.string(),
                                   table.lines[row], names[column], n[column], most, what));
    };
    require(0, duration, " s, which is time.duration");
    require(1, 1, ", a share of the rod's length");
    if (std::ranges::all_of(n.subspan(2), [](double x) { return std::isnan(x); })) continue;
    Marker& marker = by_time[n[0]].emplace_back(marker_at(rods, rod, n[1]));
    std::ranges::copy(n.subspan(2), marker.seen.begin());
    ++into.count;
  }
  if (by_time.empty()) track["file"].fail(file.string() + " has no sample that is not missing");
  for (auto& [time, markers] : by_time) {
    into.sightings.push_back(
        {time, std::make_unique<identification::Markers>(std::move(markers), camera)});
  }
}

}  // namespace

Evidence read_evidence(const Value& identify, const RodCase& scene, double duration) {
  Evidence evidence;
  for (const Value& view : scene::items_of(identify, "views")) {
    add_view(view, scene, duration, evidence);
  }
  for (const Value& track : scene::items_of(identify, "tracks")) {
    const auto form = track.has("camera") ? Evidence::Form::pixels : Evidence::Form::points;
    if (!evidence.sightings.empty() && form != evidence.form) {
      track.fail("identify.tracks mixes metres and pixels; expected a camera for all or for none");
    }
    evidence.form = form;
    add_track(track, scene, duration, evidence);
  }
  std::ranges::stable_sort(evidence.sightings, {}, &Sighting::time);
  if (evidence.sightings.empty() || evidence.sightings.back().time == 0) {
    identify.fail("identify needs views or tracks, with something seen after time 0");
  }
  return evidence;
}

}  // namespace lissom::kinds::rods
