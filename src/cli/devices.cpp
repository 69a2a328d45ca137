#include "cli/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace lissom::cli {
namespace {

constexpr std::array<std::string_view, 2> kinds_without_gpu{"strand", "spline"};

std::vector<std::string> kinds_of(const config::Value& config) {
  if (!config.has("stages")) return {config["kind"].text()};
  std::vector<std::string> kinds;
  for (const config::Value& stage : config["stages"].items()) {
    kinds.push_back(stage["config"]["kind"].text());
  }
  return kinds;
}

}  // namespace

runner::RunOptions with_usable_device(runner::RunOptions options,
                                      const runner::Campaign& campaign) {
  for (const std::string& kind : kinds_of(config::Value(campaign.config()))) {
    if (std::ranges::count(kinds_without_gpu, kind) == 0) continue;
    if (options.device == DeviceKind::cuda) {
      throw InputError(fmt::format(
          "kind {} has no GPU code and cannot run with --device cuda; use --device cpu", kind));
    }
    options.device = DeviceKind::cpu;
  }
  return options;
}

}  // namespace lissom::cli
