#include "runner/plan/common_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "config/resolve.hpp"
#include "job/schedule.hpp"

namespace lissom::runner {
namespace {

using config::Key;

Key time_key() {
  using namespace config;
  return map(
      "time", "How far each case runs.",
      {real("dt", "s",
            "Time step; needed unless there are no steps. auto takes the limit of a kind "
            "that can compute one.")
           .above(0)
           .or_word("auto")
           .optional(),
       integer("steps", "Number of steps. 0 writes the first frame alone.")
           .at_least(0)
           .at_most(max_steps)
           .alternative(),
       real("duration", "s", "Takes ceil(duration / dt - 1e-9) steps.").at_least(0).alternative()});
}

Key output_key() {
  using namespace config;
  return map("output", "What is stored. Frames are step 0, the regular ones and the last step.",
             {integer("every", "Steps between frames.").at_least(1).or_default("1").alternative(),
              real("interval", "s",
                   "Time between frames: a multiple of dt, which an automatic dt then divides.")
                  .above(0)
                  .alternative(),
              list_of(text("fields",
                           "The fields to store, such as segments/start. Otherwise all but those "
                           "that the kind's page says are on request."))
                  .optional(),
              choice("compression", {"none", "gzip"}, "gzip is lossless and needs no plug-in.")
                  .or_default("none")});
}

Key random_key() {
  return config::paths(
             "random",
             "A distribution for each key: {uniform: [low, high]}, {log_uniform: [low, high]}, "
             "{normal: [mean, deviation]}, {integer: [first, last]} or {choice: [values]}.")
      .optional();
}

Key samples_key() {
  return config::integer("samples", "How often every point is drawn.")
      .at_least(1)
      .at_most(max_cases)
      .or_default("1");
}

Key sweep_key() {
  using namespace config;
  return map("sweep",
             "Makes a dataset. Its points are cases x grid, earlier axes varying slowest; "
             "case number = sample x points + point.",
             {any("cases",
                  "Values that go together: a list of maps from dotted keys to values, or {file: "
                  "cases.csv} with the keys as its header.")
                  .optional(),
              paths("grid", "A list of values for each key.").optional(), random_key(),
              samples_key(),
              integer("max_redraws", "How often an invalid scene is drawn again before it fails.")
                  .at_least(0)
                  .at_most(1e6)
                  .or_default("100"),
              text("stream",
                   "Gives draws unrelated to those of any other name; extra splits set it.")
                  .optional(),
              integer("only", "Runs this one case, as a trajectory; --case sets it.")
                  .at_least(0)
                  .optional()})
      .optional();
}

Key dataset_key() {
  using namespace config;
  return map(
      "dataset", "How the cases of a sweep are stored.",
      {named(real("split", "", "The share of the samples in each split; they sum to 1.")
                 .at_least(0)
                 .at_most(1))
           .or_default("{train: 0.8, valid: 0.1, test: 0.1}"),
       named(map("extra", "Further splits, each a dataset in extra/NAME, with draws of its own.",
                 {samples_key(), random_key()}))
           .optional(),
       real("shard_mb", "MB", "Size of a shard before compression. No case is divided.")
           .above(0)
           .or_default("512")});
}

}  // namespace

config::Keys heading_keys() {
  return {
      config::text("kind", "What to run; `lissom keys` lists the kinds."),
      config::file("extends", "A config to start from. Maps merge and lists replace.").optional()};
}

config::Keys common_keys() {
  using namespace config;
  Keys keys = heading_keys();
  keys.insert(
      keys.end(),
      {integer("seed", "Decides every random number.").at_least(0).or_default("0"),
       choice("precision", {"single", "double"}, "Of the arithmetic and of the stored fields.")
           .or_default("double"),
       time_key(), output_key(),
       map("checkpoint", "When the state is saved, besides on a signal.",
           {real("every_seconds", "s", "The most work, in wall time, that a kill can lose.")
                .above(0)
                .or_default("300")}),
       sweep_key(), dataset_key()});
  return keys;
}

config::Key root_key(const Kind& kind) {
  config::Keys keys = common_keys();
  const config::Keys own = kind.keys();
  if (std::ranges::any_of(own, [](const Key& key) {
        return key.name == "mode" || key.name == "training" || key.name == "optimizer";
      })) {
    std::ranges::find(keys, "time", &Key::name)->is_optional = true;
  }
  const auto after_time = std::ranges::find(keys, "output", &Key::name);
  keys.insert(after_time, own.begin(), own.end());
  return config::map("", "", std::move(keys));
}

const Kind& find_kind(Kinds kinds, const config::Node& name,
                      const std::vector<std::string>& others) {
  std::vector<std::string> names;
  for (const Kind& kind : kinds) {
    if (name.is_scalar() && kind.name == name.text) return kind;
    names.emplace_back(kind.name);
  }
  names.insert(names.end(), others.begin(), others.end());
  const std::string allowed = "one of " + join(names, ", ");
  if (name.is_null()) name.where.fail(fmt::format("missing key kind; expected {}", allowed));
  config::refuse(name, "kind", allowed);
}

}  // namespace lissom::runner
