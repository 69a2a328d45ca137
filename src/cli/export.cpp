#include "runner/export/export.hpp"

#include "cli/commands.hpp"
#include "runner/log.hpp"

namespace lissom::cli {

ExitCode export_command(const Arguments& arguments, Kinds /*kinds*/) {
  runner::log_info("wrote " + runner::export_run({arguments.folder}, arguments.format,
                                                 arguments.output, arguments.only_case,
                                                 arguments.pad));
  return ExitCode::finished;
}

}  // namespace lissom::cli
