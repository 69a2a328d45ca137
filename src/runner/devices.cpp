#include "runner/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace lissom::runner {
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

bool has_gpu_code(std::string_view kind) {
  return std::ranges::count(kinds_without_gpu, kind) == 0;
}

bool can_use_gpu(const config::Value& config) {
  return std::ranges::any_of(kinds_of(config), has_gpu_code);
}

RunOptions with_usable_device(RunOptions options, const config::Value& config) {
  if (can_use_gpu(config)) return options;
  if (options.device == DeviceKind::cuda) {
    throw InputError(
        fmt::format("kind {} has no GPU code and cannot run with --device cuda; use --device cpu",
                    kinds_of(config).front()));
  }
  options.device = DeviceKind::cpu;
  return options;
}

Resources usable_by(std::string_view kind, Resources resources) {
  if (has_gpu_code(kind) || resources.processor.device != DeviceKind::cuda) return resources;
  resources.processor.device = DeviceKind::cpu;
  resources.device_model = "cpu";
  // The last limit of each rank is its card's.
  for (std::vector<MemoryLimit>& limits : resources.memory) limits.pop_back();
  return resources;
}

}  // namespace lissom::runner
