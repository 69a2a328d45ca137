#include "cli/commands.hpp"

namespace lissom::cli {

ExitCode submit_command(const Arguments& /*arguments*/, Kinds /*kinds*/) {
  throw InputError("this build cannot submit jobs");
}

}  // namespace lissom::cli
