#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/generated_files.hpp"
#include "config/key.hpp"
#include "config/value.hpp"
#include "job/kind.hpp"
#include "job/schedule.hpp"
#include "runner/plan/sweep.hpp"
#include "store/summary.hpp"

namespace lissom::runner {

/// One case with its values drawn and its scene read.
struct PreparedCase {
  Index number = 0;
  /// Null if the case is invalid, for the reason in `problem`.
  std::unique_ptr<Case> scene;
  std::string problem;
  Precision precision = Precision::float64;
  Schedule schedule;
  /// Those to store.
  std::vector<FieldOutline> fields;
  bool compress = false;
  std::vector<store::Attribute> parameters;
  /// Counted in a random sweep only.
  std::optional<Index> redraws;
};

/// A checked config, and the cases that it stands for. Any thread may prepare them.
class Experiment {
 public:
  /// `merged` is a config with its bases and overrides applied. Files are opened only by prepare(),
  /// apart from a table of cases.
  Experiment(const Kind& kind, const config::Node& merged);
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;

  const Kind& kind() const { return kind_; }
  /// Resolved, with every default.
  const config::Node& config() const { return config_; }
  config::Value operator[](std::string_view key) const { return config::Value(config_)[key]; }
  const Sweep& sweep() const { return sweep_; }

  /// Otherwise it is one case, stored as a trajectory.
  bool is_dataset() const { return config_.find("sweep") != nullptr && !only_; }
  Index first_case() const { return only_.value_or(0); }
  Index end_case() const { return only_ ? *only_ + 1 : sweep_.cases(); }
  Index case_count() const { return end_case() - first_case(); }
  std::vector<Index> case_numbers() const;

  PreparedCase prepare(Index number) const;
  /// What other programs have made for its cases.
  const std::shared_ptr<GeneratedFiles>& generated() const { return generated_; }

  /// The config of each extra split, named after it.
  std::vector<config::Node> extra_configs() const;

 private:
  void read_case(const config::Node& whole, const CaseContext& context, PreparedCase& into) const;

  const Kind& kind_;
  config::Key root_key_;
  config::Node config_;
  /// What every case starts from: the config without its sweep.
  config::Node base_;
  Sweep sweep_;
  std::optional<Index> only_;
  std::shared_ptr<GeneratedFiles> generated_ = std::make_shared<GeneratedFiles>();
};

}  // namespace lissom::runner
