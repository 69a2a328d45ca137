#pragma once

#include "learn/regression.hpp"
#include "training/dataset.hpp"
#include "training/job.hpp"

namespace lissom::kinds {

struct RegressionCase : Case {
  Precision precision = Precision::float64;
  training::Selection selection;
  learn::Regression regression;
  training::Settings settings;
  training::Trained purpose;
};

config::Keys regression_keys();
std::unique_ptr<Case> read_regression(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds
