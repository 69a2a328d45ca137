// Point i starts at (start * i, 1 / (i + 1)), and each step adds its velocity (1, i % 7) times dt.

#include "swarm.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/file.hpp"
#include "base/ticker.hpp"
#include "comm/communicator.hpp"
#include "job/report.hpp"
#include "job/state.hpp"

namespace lissom {
namespace {

config::Keys swarm_keys() {
  using namespace config;
  return {integer("size", "How many points.").at_least(1).or_default("2500"),
          real("start", "m", "Between the points.").or_default("0.1"),
          real("sleep", "s", "Wall time of a step.").at_least(0).or_default("0"),
          list_of(integer("spoil", "Points that the third step makes NaN.")).or_default("[]"),
          real("bytes", "1", "The memory that it claims to divide.").or_default("0"),
          text("reads", "A file that gets a line whenever a scene is read.").optional()};
}

struct SwarmCase : Case {
  Index size = 0;
  double start = 0;
  double sleep = 0;
  std::vector<Index> spoiled;
};

std::unique_ptr<Case> read_swarm(const config::Value& config, const CaseContext& /*context*/) {
  auto swarm = std::make_unique<SwarmCase>();
  const Index size = swarm->size = config["size"].integer();
  swarm->start = config["start"].real();
  swarm->sleep = config["sleep"].real();
  for (const config::Value& id : config["spoil"].items()) swarm->spoiled.push_back(id.integer());
  if (config.has("reads")) File(config["reads"].text(), File::Mode::append).write("read\n");
  Outline& outline = swarm->outline;
  outline.sets = {{.name = "dots", .cell = "vertex", .points = {"position"}},
                  {.name = "walls", .cell = "vertex", .points = {"position"}}};
  outline.fields = {{"dots/position", 2 * size},
                    {"dots/velocity", 2 * size},
                    {.name = "dots/id", .values = size, .on_request = true}};
  outline.max_ranks = 8;
  outline.max_batch = 2;
  outline.memory = {.divided = config["bytes"].real(), .cause = fmt::format("{} points", size)};
  return swarm;
}

struct Dot {
  Index id = 0;
  double x = 0;
  double y = 0;
};

/// Each rank owns the points of its rows.
class SwarmJob final : public Job {
 public:
  SwarmJob(std::span<const Case* const> cases, const JobContext& context) : ranks_(context.ranks) {
    for (const Case* const one : cases) {
      const auto& scene = dynamic_cast<const SwarmCase&>(*one);
      Swarm& swarm = swarms_.emplace_back(Swarm{scene, {}});
      const std::vector<Index> shares = row_shares(scene.size, ranks_.size());
      for (Index i = shares[ranks_.rank()]; i < shares[ranks_.rank() + 1]; ++i) {
        const auto place = static_cast<double>(i);
        swarm.dots.push_back({i, scene.start * place, 1 / (place + 1)});
      }
    }
  }

  void advance(std::span<const Lane> lanes) override {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (!lanes[lane].active) continue;
      const SwarmCase& scene = swarms_[lane].scene;
      sleep_seconds(scene.sleep);
      for (Dot& dot : swarms_[lane].dots) {
        dot.x += lanes[lane].dt;
        dot.y += lanes[lane].dt * static_cast<double>(dot.id % 7);
        if (lanes[lane].step == 2 && std::ranges::count(scene.spoiled, dot.id) > 0) dot.y = NAN;
      }
    }
  }

  std::optional<std::string> failure(int /*lane*/) override { return std::nullopt; }

  void report_constants(int /*lane*/, Report& report) override {
    const std::vector<double> wall{-1, -2, -3, -4, -5, -6};
    report.constant("walls/position", "m", {store::Scalar::float64, {3, 2}, wall.data()});
  }

  void report_frame(int lane, Report& report) override {
    const Swarm& swarm = swarms_[lane];
    std::vector<double> positions;
    std::vector<float> velocities;
    std::vector<Index> ids;
    for (const Dot& dot : swarm.dots) {
      positions.insert(positions.end(), {dot.x, dot.y});
      velocities.insert(velocities.end(), {1, static_cast<float>(dot.id % 7)});
      ids.push_back(dot.id);
    }
    const store::Shape pairs{std::ssize(ids), 2};
    const Index size = swarm.scene.size;
    report.field_share("dots/position", "m", {store::Scalar::float64, pairs, positions.data()},
                       size);
    report.field_share("dots/velocity", "m/s", {store::Scalar::float32, pairs, velocities.data()},
                       size);
    report.field_share("dots/id", "1", view_of(ids), size);
  }

  void visit_state(int lane, State& state) override {
    Swarm& swarm = swarms_[lane];
    state.visit_share("dots", swarm.dots);
    if (!state.restoring()) return;
    const Index even = swarm.scene.size / ranks_.size();
    expect(std::ssize(swarm.dots) == even || std::ssize(swarm.dots) == even + 1, "shares are even");
    swarm.dots = sent_home(swarm);
  }

 private:
  struct Swarm {
    const SwarmCase& scene;
    std::vector<Dot> dots;
  };

  std::vector<Dot> sent_home(const Swarm& swarm) const {
    const std::vector<Index> shares = row_shares(swarm.scene.size, ranks_.size());
    const Index first = shares[ranks_.rank()];
    std::vector<Dot> home(shares[ranks_.rank() + 1] - first);
    const std::string mine(reinterpret_cast<const char*>(swarm.dots.data()),
                           swarm.dots.size() * sizeof(Dot));
    for (const std::string& bytes : gather(ranks_, mine)) {
      for (std::size_t at = 0; at < bytes.size(); at += sizeof(Dot)) {
        Dot dot;
        std::memcpy(&dot, &bytes[at], sizeof dot);
        if (dot.id >= first && dot.id - first < std::ssize(home)) home[dot.id - first] = dot;
      }
    }
    return home;
  }

  Communicator& ranks_;
  std::vector<Swarm> swarms_;
};

std::unique_ptr<Job> start_swarm(std::span<const Case* const> cases, const JobContext& context) {
  return std::make_unique<SwarmJob>(cases, context);
}

}  // namespace

Kind swarm_kind() {
  return {"swarm", "Points that ranks share out.", swarm_keys, read_swarm, start_swarm};
}

}  // namespace lissom
