#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "config/emit.hpp"
#include "runner/folder/inputs.hpp"
#include "runner/log.hpp"

namespace lissom::cli {

ExitCode check_command(const Arguments& arguments, Kinds kinds) {
  const runner::Campaign campaign = load_campaign(arguments, kinds);
  const runner::Campaign::Estimate estimate = campaign.check({arguments.run_folder()});
  print(config::emit_document(runner::with_absolute_paths(campaign.config())));
  for (const std::string& line : estimate.lines) fmt::print(stderr, "{}\n", line);
  std::ranges::for_each(estimate.warnings, runner::log_warning);
  runner::warn_of_disk_space({arguments.run_folder()}, estimate.bytes);
  return ExitCode::finished;
}

}  // namespace lissom::cli
