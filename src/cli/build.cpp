#include "cli/build.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "build_commit.hpp"
#include "build_facts.hpp"

namespace lissom::cli {

const char* version() { return build_facts::version; }

runner::Build this_build() {
  return {.version = version(),
          .commit = build_facts::commit,
          .flags = build_facts::flags,
          .id = fmt::format("{}+{:.10}.{:.10}", version(), build_facts::commit,
                            hash_file("/proc/self/exe"))};
}

}  // namespace lissom::cli
