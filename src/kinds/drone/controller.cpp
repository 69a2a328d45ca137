#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "kinds/drone/case.hpp"
#include "scene/body_region.hpp"
#include "scene/values.hpp"
#include "training/weights.hpp"

namespace lissom::kinds {
namespace {

using config::Value;
using multicopter::Design;

multicopter::Excitation read_excitation(const Value& key, const Design& design) {
  multicopter::Excitation excitation{
      .mean = std::vector(design.rotors.size(), design.hover_thrust()),
      .amplitude = key.has("amplitude") ? key["amplitude"].real() : design.hover_thrust(),
      .shortest = key["min_hold"].real(),
      .longest = key["max_hold"].real()};
  if (excitation.longest < excitation.shortest) {
    key["max_hold"].refuse(fmt::format("at least min_hold, which is {:g}", excitation.shortest));
  }
  if (!key.has("mean")) return excitation;
  const std::vector<Value> means = key["mean"].items();
  if (means.size() != 1 && means.size() != design.rotors.size()) {
    key["mean"].refuse(fmt::format("one thrust, or one for each of {}",
                                   counted(std::ssize(design.rotors), "rotor")));
  }
  for (std::size_t r = 0; r < design.rotors.size(); ++r) {
    const Value& mean = means[r % means.size()];
    excitation.mean[r] = mean.real();
    if (mean.real() < design.min_thrust || mean.real() > design.max_thrust) {
      mean.refuse(fmt::format("a thrust from {:g} to {:g}", design.min_thrust, design.max_thrust));
    }
  }
  return excitation;
}

multicopter::Tuning read_tuning(const Value& key, double period) {
  const auto weight = [&](const char* name) { return key["weights"][name].real(); };
  const Index usual = key["type"].is("relinearising") ? 10 : 1;
  return {.period = period,
          .weights = {weight("shape"), weight("attitude"), weight("position")},
          .rate_weights = {weight("shape_rate"), weight("attitude_rate"), weight("velocity")},
          .thrust_weight = weight("thrust"),
          .reach = key["reach"].real(),
          .every = key.has("every") ? key["every"].integer() : usual,
          .kp = key["kp"].real(),
          .kd = key["kd"].real(),
          .ki = key["ki"].real(),
          .transition = key["transition"].real(),
          .time = key["riccati"].is("discrete") ? multicopter::Time::discrete
                                                : multicopter::Time::continuous};
}

void check_origin(const training::Trained& trained, const Value& model, const DroneCase& drone) {
  const std::string name = fmt::format("constants/{}", fingerprint_name);
  const std::vector<double> own = fingerprint(drone.design);
  const auto stored = trained.trained_for.find(name);
  if (stored == trained.trained_for.end() || stored->second.size() != own.size()) {
    model.fail(
        fmt::format("{} does not say which design it is for; train it with trained_for: [{}]",
                    model.path(), name));
  }
  std::vector<std::string> others;
  for (std::size_t part = 0; part < own.size(); ++part) {
    if (stored->second[part] != own[part])
      others.emplace_back(multicopter::fingerprint_parts.at(part));
  }
  if (!others.empty()) {
    model.fail(fmt::format("{} was trained for another design, which differs in its {}",
                           model.path(), join(others, "; ")));
  }
}

multicopter::Networks read_networks(const Value& config, const DroneCase& drone) {
  const Value key = config["controller"];
  if (!key.has("model")) {
    key["type"].fail(fmt::format("missing key controller.model, which controller.type {} needs",
                                 key["type"].text()));
  }
  const Value model = key["model"];
  const training::Trained trained = training::read_trained(
      model.file(),
      key.has("model_case") ? std::optional(key["model_case"].integer()) : std::nullopt,
      config["seed"].integer());
  check_origin(trained, model, drone);

  const std::array<std::vector<std::string>, 3> added{{{"series/shape", "series/shape_rate"},
                                                       {"series/attitude", "series/attitude_rate"},
                                                       {"series/local_velocity"}}};
  multicopter::Networks networks;
  std::vector<std::string> inputs{"series/action"};
  for (std::size_t k = 0; k < added.size(); ++k) {
    const std::string name(1, std::string_view("dgh")[k]);
    inputs.insert(inputs.end() - 1, added.at(k).begin(), added.at(k).end());
    const std::size_t found = trained.find(name);
    const auto& [read, targets, predict] = trained.signatures[found];
    if (read != inputs || targets != std::vector{added.at(k).back()} ||
        (predict != "rate" && predict != "next")) {
      model.fail(fmt::format(
          "network {} of {} is no drone's; expected inputs: [{}], targets: [{}] and predict: rate "
          "or next",
          name, model.path(), join(inputs, ", "), added.at(k).back()));
    }
    networks.networks.at(k) = trained.networks[found];
    networks.gives_next.at(k) = predict == "next";
  }
  if (std::abs(trained.frame_interval / drone.substeps.period - 1) > 1e-6) {
    model.fail(fmt::format("{} was trained on frames {:g} s apart, but time.dt is {:g} s",
                           model.path(), trained.frame_interval, drone.substeps.period));
  }
  return networks;
}

}  // namespace

void read_controller(const Value& config, DroneCase& into) {
  const Value key = config["controller"];
  const Value type = key["type"];
  const Design& design = into.design;
  const multicopter::Goals& goals = into.course.goals;
  const multicopter::Tuning tuning = read_tuning(key, into.substeps.period);
  if (type.is("random")) {
    RandomKey random = into.random;
    random.stream = hash("drone.excitation");
    into.outline.is_random = true;
    into.make_pilot = [&, tuning, random, thrust = read_excitation(config["excitation"], design)] {
      return random_pilot(design, thrust, tuning.period, random);
    };
    return;
  }
  if (type.is("rigid") || type.is("geometry_updating")) {
    for (const Value& goal : scene::items_of(config, "goals")) {
      if (!goal.has("shape")) continue;
      goal.fail(fmt::format("{} commands a shape, which controller.type {} knows nothing of",
                            goal.path(), type.text()));
    }
    into.make_pilot = [&, tuning, follows = !type.is("rigid")] {
      return rigid_pilot(design, goals, tuning, follows);
    };
    return;
  }
  const auto make = type.is("trim") ? multicopter::trim_pilot : multicopter::relinearising_pilot;
  into.make_pilot = [&, make, tuning, networks = read_networks(config, into)] {
    return make(design, goals, tuning, networks);
  };
  try {
    into.make_pilot();
  } catch (const multicopter::GoalRefused& refusal) {
    const std::vector<Value> listed = scene::items_of(config, "goals");
    if (listed.empty()) type.fail(fmt::format("the drone cannot hover: {}", refusal.what()));
    const Value& goal = listed[refusal.goal];
    goal.fail(fmt::format("{} cannot be flown: {}", goal.path(), refusal.what()));
  }
}

}  // namespace lissom::kinds
