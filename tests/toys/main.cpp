// The program with toy kinds in place of the real ones, one for each shape of a Job. All compute
// the same thing, whose exact answer is known: each step hands every value to its left neighbour,
// times 1 - rate * dt. Further keys make a case slow, invalid, failing or of changing size.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/file.hpp"
#include "base/process.hpp"
#include "base/ticker.hpp"
#include "cli/program.hpp"
#include "comm/communicator.hpp"
#include "exec/counters.hpp"
#include "job/report.hpp"
#include "job/state.hpp"
#include "math/random.hpp"
#include "swarm.hpp"

namespace lissom {
namespace {

config::Keys toy_keys() {
  using namespace config;
  return {
      integer("size", "How many values.").at_least(1).or_default("5"),
      real("start", "m", "Value i starts at start * (i + 1).").or_default("1"),
      real("rate", "1/s", "Of decay.").at_least(0).or_default("1"),
      vector3("shift", "m", "Added to each position.").or_default("[0, 0, 0]"),
      real("limit", "m", "A start above it is invalid.").optional(),
      real("stable_dt", "s", "What dt: auto may take.").above(0).optional(),
      real("sleep", "s", "Wall time of a step.").at_least(0).or_default("0"),
      integer("spin", "Square roots to take in a step.").at_least(0).or_default("0"),
      integer("fail_at", "The step after which the case fails.").optional(),
      integer("crash_on_rank", "The rank of a group that throws in its third step.").optional(),
      list_of(integer("rods", "How many rods each step shows, in turn.").at_least(0)).optional(),
      file("note", "Any file; a metric counts its bytes.").optional(),
      text("journal", "A file that gets a line for each step: its start and its number.")
          .optional()};
}

struct ToyCase : Case {
  config::Node config;
  CaseContext context;

  config::Value operator[](std::string_view key) const { return config::Value(config)[key]; }
  bool has(std::string_view key) const { return config::Value(config).has(key); }
  bool is(std::string_view key, Index value) const {
    return has(key) && (*this)[key].integer() == value;
  }
};

template <int max_batch, int max_ranks>
std::unique_ptr<Case> read_toy(const config::Value& config, const CaseContext& context) {
  if (config.has("limit") && config["start"].real() > config["limit"].real()) {
    config["start"].refuse("at most the limit");
  }
  auto toy = std::make_unique<ToyCase>();
  toy->config = config.node();
  toy->context = context;
  Outline& outline = toy->outline;
  outline.sets = {
      {.name = "dots", .cell = "vertex", .points = {"position"}},
      {.name = "rods", .cell = "line", .points = {"from", "to"}, .count_changes = true}};
  const Index size = config["size"].integer();
  outline.fields = {{"dots/value", size}, {"dots/position", 3 * size}};
  if (config.has("rods"))
    outline.fields.insert(outline.fields.end(), {{"rods/from"}, {"rods/to"}, {"rods/age"}});
  if (config.has("stable_dt")) outline.automatic_dt = config["stable_dt"].real();
  // Stands for another build.
  if (environment("TOY_FINDS_ANOTHER_STEP")) outline.automatic_dt = 0.5;
  outline.max_batch = max_batch;
  outline.batch_key = config["size"].text();
  outline.max_ranks = max_ranks;
  return toy;
}

class ToyJob final : public Job {
 public:
  ToyJob(std::span<const Case* const> cases, const JobContext& context) : context_(context) {
    for (const Case* const one : cases) {
      Toy& toy = toys_.emplace_back(Toy{dynamic_cast<const ToyCase&>(*one), {}});
      expect(one->outline.batch_key == cases.front()->outline.batch_key, "a batch has one size");
      for (Index i = 0; i < toy.from["size"].integer(); ++i) {
        toy.values.push_back(toy.from["start"].real() * static_cast<double>(i + 1));
      }
    }
  }

  void advance(std::span<const Lane> lanes) override {
    Phase phase(context_.counters, "toy.step", "values");
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (lanes[lane].active) phase.add_work(static_cast<double>(step(toys_[lane], lanes[lane])));
    }
  }

  std::optional<std::string> failure(int lane) override {
    if (!toys_[lane].from.is("fail_at", toys_[lane].steps.front())) return std::nullopt;
    return "dot 0 broke, \"as asked\"";
  }

  void report_frame(int lane, Report& report) override {
    const Toy& toy = toys_[lane];
    const auto [x, y, z] = toy.from["shift"].vector3();
    std::vector<Vec3<double>> positions;
    double sum = 0;
    for (const double value : toy.values) {
      positions.push_back({x + value, y + static_cast<double>(positions.size()), z});
      sum += value;
    }
    report.field("dots/value", "m", view_of(toy.values));
    report.field("dots/position", "m", view_of(positions));
    report.series("sum", "m", view_of(sum));
    if (toy.from.has("rods")) report_rods(toy, report);
  }

  void report_metrics(int lane, Report& report) override {
    const Toy& toy = toys_[lane];
    report.metric("first", toy.values.front());
    report.metric("noise",
                  uniform({.seed = static_cast<std::uint64_t>(toy.from.context.seed),
                           .sample = static_cast<std::uint64_t>(toy.from.context.sample)}));
    if (toy.from.has("note"))
      report.count("note_bytes", std::ssize(read_file(toy.from["note"].file())));
  }

  void visit_state(int lane, State& state) override {
    state.visit("values", toys_[lane].values);
    state.visit("steps", toys_[lane].steps);
  }

 private:
  struct Toy {
    const ToyCase& from;
    std::vector<double> values;
    std::vector<Index> steps{0};
  };

  /// Returns how many values this rank computed.
  Index step(Toy& toy, const Lane& lane) const {
    Communicator& ranks = context_.ranks;
    expect(lane.step == toy.steps.front(), "the runner and the job count steps alike");
    if (lane.step == 2 && toy.from.is("crash_on_rank", ranks.rank()))
      throw MachineError("the toy crashed");
    sleep_seconds(toy.from["sleep"].real());
    volatile double root = 2;
    for (Index i = toy.from["spin"].integer(); i > 0; --i) root = std::sqrt(root + 1);

    const Index size = std::ssize(toy.values);
    const std::vector<Index> shares = even_shares(size, ranks.size());
    const double factor = 1 - toy.from["rate"].real() * lane.dt;
    std::vector<double> next(size, std::nan(""));
    for (Index i = shares[ranks.rank()]; i < shares[ranks.rank() + 1]; ++i) {
      next[i] = factor * toy.values[(i + 1) % size];
    }
    ranks.all_gather(reinterpret_cast<std::byte*>(next.data()), sizeof(double), shares);
    toy.values = next;
    ++toy.steps.front();
    if (toy.from.has("journal") && ranks.rank() == 0) {
      File(toy.from["journal"].text(), File::Mode::append)
          .write(fmt::format("{} {}\n", toy.from["start"].text(), lane.step));
    }
    return shares[ranks.rank() + 1] - shares[ranks.rank()];
  }

  static void report_rods(const Toy& toy, Report& report) {
    const std::vector<config::Value> counts = toy.from["rods"].items();
    const auto step = static_cast<float>(toy.steps.front());
    std::vector<Vec3<double>> from;
    std::vector<Vec3<double>> to;
    std::vector<float> age;
    for (Index i = 0; i < counts[toy.steps.front() % counts.size()].integer(); ++i) {
      from.push_back({static_cast<double>(i), step, 0});
      to.push_back({static_cast<double>(i), step, 1});
      age.push_back(100 * step + static_cast<float>(i));
    }
    report.field("rods/from", "m", view_of(from));
    report.field("rods/to", "m", view_of(to));
    report.field("rods/age", "s", view_of(age));
  }

  JobContext context_;
  std::vector<Toy> toys_;
};

std::unique_ptr<Job> start_toy(std::span<const Case* const> cases, const JobContext& context) {
  return std::make_unique<ToyJob>(cases, context);
}

}  // namespace
}  // namespace lissom

int main(int argc, char** argv) {
  using namespace lissom;
  const std::array kinds{
      Kind{"single", "One case to a job.", toy_keys, read_toy<1, 1>, start_toy},
      Kind{"batch", "Up to four cases to a job.", toy_keys, read_toy<4, 1>, start_toy},
      Kind{"shared", "One case on up to three ranks.", toy_keys, read_toy<1, 3>, start_toy},
      swarm_kind()};
  return cli::run_program(argc, argv, kinds);
}
