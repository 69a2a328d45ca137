#include "runner/folder/claim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/compare.hpp"
#include "runner/folder/inventory.hpp"
#include "runner/folder/lease.hpp"
#include "store/case_files.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

using config::Node;

/// What makes an experiment the one it is: its config without the keys that change no data, and
/// with the content of each file in place of its path.
Node identity(Node config, const std::function<std::string(const Node&)>& hash_of) {
  config.erase("checkpoint");
  if (Node* const dataset = config.find("dataset")) dataset->erase("shard_mb");
  if (Node* const sweep = config.find("sweep")) sweep->erase("samples");
  config::for_each_file(config, [&](Node& file) {
    file.text = "a file with hash " + hash_of(file);
    file.form = Node::Form::plain;
  });
  return config;
}

void refuse_foreign_files(const Folder& folder) {
  if (fs::exists(folder.root) && !fs::is_directory(folder.root)) {
    throw InputError(
        fmt::format("{} is a file; expected a folder for the output", folder.root.string()));
  }
  std::vector<fs::path> ours = folder.products();
  ours.push_back(folder.config());
  for (const store::Shard& shard : store::list_shards(folder.shards())) {
    ours.push_back(folder.shards() / shard.file_name());
  }
  for (const fs::path& path : ours) {
    // A part that started beside us writes the manifest before all else.
    if (fs::exists(path) && !fs::exists(folder.manifest())) {
      throw InputError(
          fmt::format("{} would be replaced, and Lissom did not write it; choose "
                      "another folder with -o",
                      path.string()));
    }
  }
}

void remove_if_empty(const fs::path& folder) {
  std::error_code not_empty;
  if (fs::is_directory(folder)) fs::remove(folder, not_empty);
}

}  // namespace

Claim::Claim(Folder folder, const Experiment& experiment)
    : Claim(std::move(folder), experiment.config(), {}) {
  experiment_ = &experiment;
  for (const Node& extra : experiment.extra_configs()) {
    children_.push_back(Folder{}.extra(extra.name).root.string());
  }
}

Claim::Claim(Folder folder, const Node& config, std::vector<std::string> stages)
    : folder_(std::move(folder)),
      kind_(config::Value(config)["kind"].text()),
      inputs_(config),
      children_(std::move(stages)) {}

std::vector<std::string> Claim::differences_from(const Manifest& manifest) const {
  const Node stored = parse_frozen(folder_, manifest.config);
  const std::string kind = config::Value(stored)["kind"].text();
  if (kind != kind_) return {fmt::format("kind was {} and is now {}", kind, kind_)};
  if (experiment_ == nullptr) return {};

  // Resolved again, it gains the defaults of keys that were added since it was stored.
  const Experiment before(experiment_->kind(), stored);
  std::vector<std::string> found = config::differences(
      identity(before.config(),
               [&](const Node& file) { return Inputs::stored_hash_of(file, manifest); }),
      identity(experiment_->config(), [&](const Node& file) { return inputs_.hash_of(file); }));
  if (experiment_->sweep().samples() < before.sweep().samples() &&
      Inventory(folder_, before, manifest).has_any_from(experiment_->end_case())) {
    found.push_back(
        fmt::format("sweep.samples was {} and is now {}, which would drop finished cases",
                    before.sweep().samples(), experiment_->sweep().samples()));
  }
  return found;
}

std::optional<Manifest> Claim::inspect(bool overwrite) const {
  if (!fs::exists(folder_.manifest())) refuse_foreign_files(folder_);
  std::optional<Manifest> manifest = find_manifest(folder_);
  if (!manifest || overwrite) return manifest;
  std::vector<std::string> found = differences_from(*manifest);
  if (found.empty()) return manifest;
  constexpr std::size_t most_shown = 10;
  if (found.size() > most_shown) {
    found[most_shown] = fmt::format("and {} more", found.size() - most_shown);
    found.resize(most_shown + 1);
  }
  throw InputError(
      fmt::format("{} holds a different experiment: {}. Choose another folder with "
                  "-o, or start over with --overwrite",
                  folder_.root.string(), join(found, "; ")));
}

Manifest Claim::wanted_manifest(const std::optional<Manifest>& found) const {
  Manifest manifest = found.value_or(Manifest{});
  if (manifest.config.empty()) {
    manifest.first_sample_by_case = experiment_ != nullptr && experiment_->sweep().samples() == 1;
  }
  inputs_.freeze(folder_, manifest);
  for (const std::string& child : children_) {
    if (std::ranges::count(manifest.children, child) == 0) manifest.children.push_back(child);
  }
  return manifest;
}

void Claim::clear(const Folder& folder, const Manifest& manifest) const {
  for (const std::string& name : manifest.children) {
    const Folder child{folder.root / name};
    if (const std::optional<Manifest> its_manifest = find_manifest(child)) {
      const Lease alone(child, LeaseScope::work({}, 0), Lease::brief_patience);
      clear(child, *its_manifest);
      fs::remove(child.config());
      fs::remove(child.manifest());
    }
    remove_if_empty(child.root);
  }
  for (const fs::path& product : folder.products()) {
    product == folder.unfinished() ? fs::remove_all(product) : fs::remove(product);
  }
  for (const store::Shard& shard : store::list_shards(folder.shards())) {
    fs::remove(folder.shards() / shard.file_name());
  }
  fs::remove(folder.log());
  inputs_.remove_copies(folder, manifest);
  remove_if_empty(folder.shards());
  remove_if_empty(folder.root / Folder::extras_name);
  sync_folder(folder.root);
}

Manifest Claim::take(bool overwrite) const {
  // Most parts of a job array find all in place, and need not queue for the lease.
  if (const std::optional<Manifest> found = inspect(overwrite);
      found && !overwrite && wanted_manifest(found) == found && fs::exists(folder_.config()) &&
      Inputs::are_copied(folder_, *found)) {
    return *found;
  }
  const Lease lease(folder_, LeaseScope::records(), Lease::long_patience);
  std::optional<Manifest> found = inspect(overwrite);
  if (found && overwrite) {
    clear(folder_, *found);
    Manifest blank;
    for (const auto& [name, hash] : found->inputs) {
      if (fs::exists(folder_.root / name)) blank.inputs[name] = hash;
    }
    found = blank;
  }
  Manifest manifest = wanted_manifest(found);
  const bool config_changes = !found || found->config != manifest.config;
  if (found && config_changes) {
    for (const fs::path& old : {folder_.config(), folder_.table_csv(), folder_.table_markdown()})
      fs::remove(old);
  }
  write_manifest(folder_, manifest);
  inputs_.copy(folder_, manifest);
  if (!fs::exists(folder_.config())) write_file(folder_.config(), manifest.config);
  return manifest;
}

}  // namespace lissom::runner
