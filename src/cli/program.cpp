#include "cli/program.hpp"

#include <cerrno>
#include <cstdio>
#include <map>

#include "cli/commands.hpp"
#include "runner/log.hpp"

namespace lissom::cli {
namespace {

ExitCode dispatch(const Arguments& arguments, Kinds kinds) {
  const std::map<std::string, ExitCode (*)(const Arguments&, Kinds)> commands{
      {"run", run_command},       {"check", check_command},   {"keys", keys_command},
      {"status", status_command}, {"submit", submit_command}, {"export", export_command},
      {"info", info_command}};
  runner::configure_log(0, arguments.quiet);
  return commands.at(arguments.command)(arguments, kinds);
}

}  // namespace

runner::Campaign load_campaign(const Arguments& arguments, Kinds kinds) {
  std::vector<config::Override> overrides = config::parse_overrides(arguments.overrides);
  if (arguments.only_case) {
    const config::Location where{std::make_shared<config::Source>(config::Source{"--case", {}})};
    overrides.push_back({"sweep.only", config::Node::integer(*arguments.only_case, where)});
  }
  return {kinds, arguments.config, std::move(overrides)};
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw MachineError("cannot write to standard output: " +
                       std::generic_category().message(errno));
  }
}

int run_program(int argc, const char* const* argv, Kinds kinds) {
  try {
    const std::variant<Arguments, ExitCode> parsed = parse_arguments(argc, argv);
    const auto* const arguments = std::get_if<Arguments>(&parsed);
    return static_cast<int>(arguments != nullptr ? dispatch(*arguments, kinds)
                                                 : std::get<ExitCode>(parsed));
  } catch (const std::exception&) {
    const runner::Failure failure = runner::current_failure();
    runner::log_error(failure.message);
    return static_cast<int>(failure.code);
  }
}

}  // namespace lissom::cli
