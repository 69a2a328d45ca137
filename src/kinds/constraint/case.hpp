#pragma once

#include "kinds/constraint/recording.hpp"
#include "studies/constraints/objective.hpp"
#include "training/job.hpp"

namespace lissom::kinds {

struct ConstraintCase : Case {
  /// The word of the key.
  std::string model;
  Recordings data;
  constraints::Lesson lesson;
  training::Settings settings;
};

config::Keys constraint_keys();
std::unique_ptr<Case> read_constraint_case(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds
