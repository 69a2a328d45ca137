#include <fmt/core.h>

#include <fstream>

#include "base/text.hpp"
#include "build_facts.hpp"
#include "cli/build.hpp"
#include "cli/commands.hpp"
#include "comm/mpi/world.hpp"
#include "exec/cpus.hpp"
#include "exec/gpu.hpp"
#include "store/hdf5.hpp"

namespace lissom::cli {
namespace {

/// The value of the first line of /proc/cpuinfo that has this name.
std::string cpu_fact(std::string_view name) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> halves = split(line, ':');
    if (trim(halves.front()) == name) return std::string(trim(halves.back()));
  }
  return {};
}

std::string vector_features() {
  std::vector<std::string> features = split(cpu_fact("flags") + cpu_fact("Features"), ' ');
  std::erase_if(features, [](const std::string& feature) {
    return !feature.starts_with("avx") && !feature.starts_with("sse4") &&
           !feature.starts_with("sve") && feature != "fma" && feature != "asimd";
  });
  return join(features, " ");
}

}  // namespace

ExitCode info_command(const Arguments& /*arguments*/, Kinds /*kinds*/) {
  const auto line = [](std::string_view name, std::string_view value) {
    print(fmt::format("{:<14}{}\n", name, value));
  };
  const runner::Build build = this_build();
  line("version", build.version);
  line("commit", build.commit);
  line("build", build.id);
  line("compiler", build_facts::compiler);
  line("flags", build.flags);
  line("libraries",
       join({mpi::library_version(), store::h5::library_version(), build_facts::libraries}, ", "));
  line("CUDA", gpu::build_description());
  line("CPU", fmt::format("{}, {} usable", cpu_fact("model name"),
                          counted(std::ssize(usable_cpus()), "core")));
  line("CPU features", vector_features());
  const gpu::Survey gpus = gpu::survey();
  if (gpus.cards.empty()) line("GPUs", "none: " + gpus.why_none);
  for (const gpu::Card& card : gpus.cards) {
    line(fmt::format("GPU {}", &card - gpus.cards.data()),
         fmt::format("{}, sm_{}, {}, {}", card.name, card.capability,
                     format_bytes(static_cast<double>(card.memory_bytes)), card.uuid));
  }
  return ExitCode::finished;
}

}  // namespace lissom::cli
