#pragma once

#include <string_view>

#include "cli/arguments.hpp"
#include "job/kind.hpp"
#include "runner/campaign.hpp"

namespace lissom::cli {

// Each throws what goes wrong, apart from `run`, whose ranks must first agree on it.
ExitCode run_command(const Arguments& arguments, Kinds kinds);
ExitCode check_command(const Arguments& arguments, Kinds kinds);
ExitCode keys_command(const Arguments& arguments, Kinds kinds);
ExitCode status_command(const Arguments& arguments, Kinds kinds);
ExitCode submit_command(const Arguments& arguments, Kinds kinds);
ExitCode export_command(const Arguments& arguments, Kinds kinds);
ExitCode info_command(const Arguments& arguments, Kinds kinds);

/// The config, with its overrides and --case.
runner::Campaign load_campaign(const Arguments& arguments, Kinds kinds);

/// To stdout. A failure to write is an error, so that no script takes half an answer for whole.
void print(std::string_view text);

}  // namespace lissom::cli
