#pragma once

// Some kinds have no GPU code. As stages of a pipeline they take the CPU, whatever the others take.

#include <string_view>

#include "config/value.hpp"
#include "runner/resources.hpp"

namespace lissom::runner {

bool has_gpu_code(std::string_view kind);

/// Of a resolved config: whether it, or any of its stages, can use a GPU.
bool can_use_gpu(const config::Value& config);

/// If it cannot, `--device auto` becomes the CPU and `cuda` is refused.
RunOptions with_usable_device(RunOptions options, const config::Value& config);

/// The part of them that a kind can use.
Resources usable_by(std::string_view kind, Resources resources);

}  // namespace lissom::runner
