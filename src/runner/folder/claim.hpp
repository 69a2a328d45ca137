#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/folder/inputs.hpp"
#include "runner/folder/layout.hpp"
#include "runner/folder/manifest.hpp"
#include "runner/plan/experiment.hpp"

namespace lissom::runner {

/// Makes a folder the home of an experiment, or finds that it already is.
class Claim {
 public:
  /// `experiment` must outlive this.
  Claim(Folder folder, const Experiment& experiment);
  /// For a pipeline, whose stages answer for their own identity.
  Claim(Folder folder, const config::Node& config, std::vector<std::string> stages);

  /// The folder's manifest, if it has one. Writes nothing, and throws an InputError if the folder
  /// holds another experiment, unless `overwrite`, or files in our way that are not ours.
  std::optional<Manifest> inspect(bool overwrite) const;

  /// Inspects the folder, and freezes the config and its inputs there. `overwrite` first removes
  /// what earlier runs made; the caller must then hold the lease on all the work.
  Manifest take(bool overwrite) const;

 private:
  std::vector<std::string> differences_from(const Manifest& manifest) const;
  Manifest wanted_manifest(const std::optional<Manifest>& found) const;
  void clear(const Folder& folder, const Manifest& manifest) const;

  Folder folder_;
  const Experiment* experiment_ = nullptr;
  std::string kind_;
  Inputs inputs_;
  std::vector<std::string> children_;
};

}  // namespace lissom::runner
