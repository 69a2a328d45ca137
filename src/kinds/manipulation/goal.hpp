#pragma once

// The keys `reward`, `success` and `failure`. docs/rewards.md describes them.

#include <string>
#include <string_view>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "studies/manipulation/reward.hpp"
#include "studies/manipulation/rules.hpp"

namespace lissom::kinds::tasks {

/// A map. Each of these can be renamed, and can check JSON through config::resolve().
config::Key reward_key();
/// Lists of conditions, empty by default.
config::Key success_key();
config::Key failure_key();
/// The choice `failure_rules`, of `published` and `uniform`.
config::Key failure_rules_key();

/// These take resolved values, and refuse things that the model or its `grippers` lack.
manipulation::Reward read_reward(const config::Value& reward, const coupled::Model& model,
                                 int grippers);
std::vector<manipulation::Condition> read_success(const config::Value& success,
                                                  const coupled::Model& model, int grippers);
/// Leaves out the rules that name optimisers other than this one. With an empty name all stay,
/// which is what `failure_rules: uniform` asks for.
std::vector<manipulation::Condition> read_failure(const config::Value& failure,
                                                  const coupled::Model& model, int grippers,
                                                  std::string_view optimizer);

}  // namespace lissom::kinds::tasks
