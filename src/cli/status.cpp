#include "runner/status.hpp"

#include "cli/commands.hpp"

namespace lissom::cli {

ExitCode status_command(const Arguments& arguments, Kinds kinds) {
  print(runner::describe_status(kinds, {arguments.folder}));
  return ExitCode::finished;
}

}  // namespace lissom::cli
