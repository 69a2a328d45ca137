#pragma once

// What a model is told and shown.

#include <string>
#include <vector>

#include "kinds/manipulation/agent/answers.hpp"
#include "kinds/manipulation/agent/long_episode.hpp"

namespace lissom::kinds::tasks {

/// `history` has a line for each stage so far.
chat::Question ask_for_stages(const manipulation::Task& task, const Plan& plan,
                              const LongEpisode& episode, const std::string& history, int left);

/// Also sets the candidates and the camera of `shown`.
chat::Question ask_for_grasps(const manipulation::Task& task, const Plan& plan, const Stage& stage,
                              GraspMode mode, const std::string& history, Shown& shown);

}  // namespace lissom::kinds::tasks
