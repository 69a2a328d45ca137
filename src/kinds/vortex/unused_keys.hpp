#pragma once

#include <string_view>
#include <vector>

#include "config/value.hpp"

namespace lissom::kinds {

/// Refuses each of the kind's own keys that is not in `used` and differs from its default, so that
/// a model never ignores a setting. `model` ends the message.
void refuse_unused_keys(const config::Value& config, const std::vector<std::string_view>& used,
                        std::string_view model);

}  // namespace lissom::kinds
