#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "config/layers.hpp"
#include "runner/pipeline/pipeline.hpp"
#include "runner/run.hpp"

namespace lissom::runner {

/// Whatever a config file describes: an experiment, or a pipeline of them.
class Campaign {
 public:
  /// Checks the keys, and opens no file but configs and tables of cases.
  Campaign(Kinds kinds, const std::filesystem::path& file, std::vector<config::Override> overrides);

  const config::Node& config() const {
    return experiment_ ? experiment_->config() : pipeline_->config();
  }
  /// About how it was asked for.
  const std::vector<std::string>& warnings() const { return warnings_; }

  struct Estimate {
    /// A line for each experiment, with its cases and its size.
    std::vector<std::string> lines;
    std::vector<std::string> warnings;
    double bytes = 0;
  };
  /// Checks the files and the scenes too, and warns of cases that would not fit on this machine.
  Estimate check(const Folder& folder) const;

  /// Checks everything, and that the folder can take it. Writes nothing.
  void inspect(const Folder& folder, bool overwrite) const;
  /// Inspects, then stores the config and its inputs in the folder, ready to run from there.
  void freeze(const Folder& folder, const RunOptions& options) const;

  /// Collective. A finished pipeline leaves the text of its table in `table`.
  ExitCode run(const Session& session, const Resources& resources, const RunOptions& options,
               const Folder& folder, std::string& table) const;

 private:
  std::unique_ptr<Experiment> experiment_;
  std::unique_ptr<Pipeline> pipeline_;
  std::vector<std::string> warnings_;
  mutable Surveys surveys_;
};

}  // namespace lissom::runner
