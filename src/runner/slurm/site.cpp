#include "runner/slurm/site.hpp"

#include <fmt/core.h>

#include <array>

#include "config/layers.hpp"
#include "config/resolve.hpp"
#include "config/value.hpp"
#include "runner/slurm/quote.hpp"
#include "runner/stop.hpp"

namespace lissom::runner {
namespace {

using config::Value;

constexpr double most = 1e6;
/// Slurm keeps the time of the warning in 16 bits.
constexpr double most_warning_seconds = 65535;

/// Options of sbatch that the script relies on, with what to use instead.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> reserved_options{{
    {"--nodes", "use the key nodes"},
    {"--cpus-per-task", "use the key threads_per_rank"},
    {"--time", "use the key time"},
    {"--time-min", "the job must know its time limit; use the key time"},
    {"--signal", "use the key warning_seconds"},
    {"--no-requeue", "use max_requeues: 0"},
    {"--array", "use submit --array"},
    {"--open-mode", "a requeued job must append to its log"},
    {"--wrap", "the job runs a script"},
}};

std::string directive_text(const Value& value) {
  if (value.text().empty() || has_control_character(value.text())) {
    value.refuse("some text on one line, without control characters, as #SBATCH needs it");
  }
  return value.text();
}

std::string sbatch_option(const Value& value) {
  std::string option = directive_text(value);
  const std::string name = option.substr(0, option.find('='));
  if (!name.starts_with("--") || name.size() == 2 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
    value.refuse("one long option, such as --exclusive or --qos=normal");
  }
  for (const auto& [reserved, advice] : reserved_options) {
    if (name == reserved) value.refuse(fmt::format("an option other than {}; {}", name, advice));
  }
  return option;
}

std::string shell_text(const Value& value) {
  if (value.text().find('\0') != std::string::npos) value.refuse("text without a null character");
  return value.text();
}

std::vector<std::string> list(const Value& value, std::string (*checked)(const Value&)) {
  std::vector<std::string> texts;
  for (const Value& item : value.items()) texts.push_back(checked(item));
  return texts;
}

}  // namespace

config::Keys site_keys() {
  using namespace config;
  const auto count = [](const char* name, const char* about, double least = 1) {
    return integer(name, about).at_least(least).at_most(most);
  };
  const auto texts = [](const char* name, const char* about, const char* fallback = "[]") {
    return list_of(text(name, about)).or_default(fallback);
  };
  return {
      file("extends", "A site file to start from. Lists replace.").optional(),
      text("partition", "Slurm's partition.").optional(),
      text("account", "The account to charge.").optional(),
      count("nodes", "For the job, or for each task of an array.").or_default("1"),
      count("ranks_per_node", "MPI ranks on each node.").or_default("1"),
      count("threads_per_rank", "Cores for each rank. Without it, submit's --threads, or 1.")
          .optional(),
      count("gpus_per_node", "One for each rank is best.", 0).or_default("0"),
      text("time", "The time limit, as Slurm writes it. Without it, the partition's.").optional(),
      integer("warning_seconds",
              "How long before the limit the job is told to checkpoint. At most a quarter of "
              "`time` is used.")
          .at_least(1)
          .at_most(most_warning_seconds)
          .or_default("120"),
      texts("modules", "Given to `module load`."),
      texts("setup",
            "Lines of bash, run after the modules are loaded. Alone among these keys, "
            "they are code."),
      texts("launcher", "What starts the ranks, word by word: srun or mpirun, and its options.",
            "[srun]"),
      count("max_requeues", "An unfinished job requeues itself until it has restarted this often.",
            0)
          .or_default("10"),
      texts("sbatch", "Further options of sbatch, each as `--name` or `--name=value`."),
  };
}

Site read_site(const std::filesystem::path& file) {
  const config::Key root_key = config::map("", "", site_keys());
  const config::Node node = config::resolve(config::Layers(file, {}).merged(root_key), root_key, "",
                                            config::Extent::whole);
  const Value root(node);
  Site site;
  if (root.has("partition")) site.partition = directive_text(root["partition"]);
  if (root.has("account")) site.account = directive_text(root["account"]);
  site.nodes = root["nodes"].integer();
  site.ranks_per_node = root["ranks_per_node"].integer();
  if (root.has("threads_per_rank")) site.threads_per_rank = root["threads_per_rank"].integer();
  site.gpus_per_node = root["gpus_per_node"].integer();
  if (root.has("time")) {
    if (!parse_slurm_time(root["time"].text())) root["time"].refuse(slurm_time_forms);
    site.time = root["time"].text();
  }
  site.warning_seconds = root["warning_seconds"].integer();
  site.modules = list(root["modules"], shell_text);
  site.setup = list(root["setup"], shell_text);
  site.launcher = list(root["launcher"], shell_text);
  if (site.launcher.empty() || site.launcher.front().empty()) {
    root["launcher"].refuse("a command, such as [srun, --mpi=pmix] or [mpirun]");
  }
  site.max_requeues = root["max_requeues"].integer();
  site.sbatch = list(root["sbatch"], sbatch_option);
  return site;
}

}  // namespace lissom::runner
