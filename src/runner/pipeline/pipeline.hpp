#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "config/key.hpp"
#include "runner/plan/experiment.hpp"

namespace lissom::runner {

constexpr const char* pipeline_kind = "pipeline";
constexpr const char* pipeline_about =
    "Experiments that run in order, and a table of their metrics.";

config::Keys pipeline_keys();

struct Stage {
  std::string name;
  const Kind* kind = nullptr;
  /// The earlier stages whose folders it names, and which must finish before it can be read.
  std::vector<std::size_t> needs;
};

/// A checked pipeline.
class Pipeline {
 public:
  /// `merged` is a config with its bases and overrides applied.
  Pipeline(Kinds kinds, const config::Node& merged);

  /// Resolved, and complete in itself: each stage's config is written out, with its `set`, its
  /// budget and the seeds applied.
  const config::Node& config() const { return config_; }
  const std::vector<Stage>& stages() const { return stages_; }
  std::vector<std::string> stage_names() const;

  /// The experiment of a stage, when the pipeline's folder is `root`.
  std::unique_ptr<Experiment> experiment(std::size_t stage,
                                         const std::filesystem::path& root) const;

 private:
  void resolve_stage(Kinds kinds, config::Node& stage);

  config::Node config_;
  std::vector<Stage> stages_;
};

}  // namespace lissom::runner
