#pragma once

#include "kinds/rod/identify/case.hpp"

namespace lissom::kinds::rods {

/// The `views` or the `tracks` of `identify`, for a scene that lasts `duration` [s].
Evidence read_evidence(const config::Value& identify, const RodCase& scene, double duration);

}  // namespace lissom::kinds::rods
