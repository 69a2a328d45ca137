#include "scene/rod_handles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scene/path_keys.hpp"
#include "scene/rod_places.hpp"

namespace lissom::scene {
namespace {

using config::Key;
using config::Keys;

Keys hold_keys(const std::string& usual) {
  using namespace config;
  return {choice("hold", {"clamped", "pinned"}, "A clamp holds the direction and the twist too.")
              .or_default(usual),
          vector3("direction", "1",
                  "Of a clamp, pointing from root to tip. Otherwise that of the curve there.")
              .optional(),
          path_key()};
}

Key end_key(const std::string& name, const std::string& about) {
  return config::map(name, about, hold_keys("clamped"))
      .or_word("clamped")
      .or_word("pinned")
      .or_word("free")
      .or_default("free");
}

Keys joined(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Keys handle_keys() {
  using namespace config;
  const Keys load{at_key().or_default("1"),
                  vector3("force", "N", "Keeps its direction as the rod moves.").optional(),
                  vector3("torque", "N m", "Keeps its direction too.").optional(),
                  real("start", "s", "When it begins. Otherwise 0.").at_least(0).optional(),
                  real("ramp", "s", "How long it grows, steadily from nothing. Otherwise 0.")
                      .at_least(0)
                      .optional(),
                  real("end", "s", "When it stops. Otherwise never.").above(0).optional()};
  return {end_key("root", "How the first end is held: clamped, pinned, free, or a map."),
          end_key("tip", "How the last end is held, as for root."),
          list_of(map("holds", "Supports anywhere along the rod.",
                      joined({at_key()}, hold_keys("pinned"))))
              .optional(),
          list_of(map("loads", "Forces and torques on vertices.", load)).optional(),
          list_of(map("masses", "Point masses, which touch nothing.",
                      {at_key().or_default("1"), real("mass", "kg", "Its mass.").at_least(0)}))
              .optional()};
}

Key grippers_key() {
  using namespace config;
  Keys keys = joined({rod_number_key().or_default("0"), at_key()}, hold_keys("pinned"));
  keys.push_back(real("release", "s", "When a pinned one lets go.").above(0).optional());
  return list_of(map("grippers", "Holds whose moves are stored as the series action.", keys))
      .optional();
}

double Timing::load_share(double from, double to) const {
  const double full = start + ramp;
  if (from >= full && to <= end) return 1;
  const double first = std::max(from, start);
  const double last = std::min(to, end);
  if (last <= first) return 0;
  const double knee = std::clamp(full, first, last);
  const double growing = knee > first ? (knee - first) * ((first + knee) / 2 - start) / ramp : 0;
  return (growing + (last - knee)) / (to - from);
}

Timing read_timing(const config::Value& load, bool is_static) {
  Timing timing;
  for (const auto& [name, time] :
       {std::pair{"start", &timing.start}, {"ramp", &timing.ramp}, {"end", &timing.end}}) {
    if (!load.has(name)) continue;
    if (is_static) load[name].fail(load[name].path() + " needs mode dynamic");
    *time = load[name].real();
  }
  if (timing.end <= timing.start)
    load["end"].refuse(fmt::format("a time after {:g} s", timing.start));
  return timing;
}

}  // namespace lissom::scene
