#pragma once

#include "kinds/pbf/case.hpp"
#include "kinds/pbf/scales.hpp"

namespace lissom::kinds {

/// The fields, the ranks and the memory of a case with about that many fluid particles. Refuses
/// more than can be numbered.
void outline_size(const config::Value& config, double particles, PbfCase& into);

/// The automatic step, and warnings of settings that will give poor results.
void outline_accuracy(const config::Value& config, const Scales& scales, PbfCase& into);

}  // namespace lissom::kinds
