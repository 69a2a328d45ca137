#pragma once

#include "runner/campaign.hpp"

namespace lissom::cli {

/// Where a kind has no GPU code, `--device auto` becomes the CPU and `cuda` is refused. A pipeline
/// has one device for all of its stages.
runner::RunOptions with_usable_device(runner::RunOptions options, const runner::Campaign& campaign);

}  // namespace lissom::cli
