#pragma once

// `floor` and `bodies`, for a kind that does its own contact.

#include <optional>
#include <string>
#include <vector>

#include "config/value.hpp"
#include "solvers/rigid/model.hpp"

namespace lissom::scene {

/// Takes the map that may hold `floor`.
std::optional<rigid::Floor> read_floor(const config::Value& config);
/// Takes an item of `bodies`, and leaves its motion and its pivot to the caller.
rigid::BodyShape read_rigid_body(const config::Value& key, std::vector<std::string>& warnings);

}  // namespace lissom::scene
