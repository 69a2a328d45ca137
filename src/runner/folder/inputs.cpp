#include "runner/folder/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "config/emit.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

using NamesAndHashes = std::map<std::string, std::string>;

bool is_copy(const std::string& name) { return fs::path(name).is_relative(); }

bool has_content(const fs::path& file, const std::string& hash) {
  return fs::exists(file) && hash_file(file) == hash;
}

std::string name_for(const fs::path& source, const std::string& hash, const Folder& folder,
                     const NamesAndHashes& taken) {
  if (fs::file_size(source) > Inputs::max_copied_bytes) return fs::canonical(source).string();
  for (const auto& [name, its_hash] : taken) {
    if (its_hash == hash && is_copy(name)) return name;
  }
  // A file that is there already is the user's own.
  for (int number = 1;; ++number) {
    std::string name =
        fmt::format("{}/{}{}{}", Folder::inputs_name, source.stem().string(),
                    number == 1 ? "" : fmt::format("-{}", number), source.extension().string());
    if (!taken.contains(name) && !fs::exists(folder.root / name)) return name;
  }
}

}  // namespace

Inputs::Inputs(config::Node config) : config_(std::move(config)) {
  config::for_each_file(config_, [&](const config::Node& file) {
    if (!hashes_.contains(file.path())) hashes_[file.path()] = hash_file(file.path());
  });
}

void Inputs::freeze(const Folder& folder, Manifest& manifest) const {
  NamesAndHashes taken = std::exchange(manifest.inputs, {});
  config::Node frozen = config_;
  config::for_each_file(frozen, [&](config::Node& file) {
    const std::string& hash = hash_of(file);
    file.text = name_for(file.path(), hash, folder, taken);
    taken[file.text] = manifest.inputs[file.text] = hash;
  });
  manifest.config = config::emit_document(frozen);
}

bool Inputs::are_copied(const Folder& folder, const Manifest& manifest) {
  return std::ranges::all_of(manifest.inputs, [&](const auto& input) {
    return !is_copy(input.first) || has_content(folder.root / input.first, input.second);
  });
}

void Inputs::copy(const Folder& folder, const Manifest& manifest) const {
  for (const auto& [source, hash] : hashes_) {
    for (const auto& [name, its_hash] : manifest.inputs) {
      const fs::path target = folder.root / name;
      if (its_hash != hash || !is_copy(name) || has_content(target, hash)) continue;
      fs::create_directories(target.parent_path());
      write_file(target, read_file(source));
      if (!has_content(target, hash)) {
        throw MachineError(fmt::format("{} changed while it was read", source.string()));
      }
    }
  }
}

void Inputs::remove_copies(const Folder& folder, const Manifest& manifest) const {
  for (const auto& [name, hash] : manifest.inputs) {
    const fs::path file = folder.root / name;
    const auto is_it = [&](const auto& input) { return fs::equivalent(input.first, file); };
    if (is_copy(name) && fs::exists(file) && std::ranges::none_of(hashes_, is_it)) fs::remove(file);
  }
  std::error_code not_empty;
  fs::remove(folder.root / Folder::inputs_name, not_empty);
}

config::Node with_absolute_paths(config::Node config) {
  config::for_each_file(config, [](config::Node& file) {
    const fs::path path = file.path();
    file.text = (fs::weakly_canonical(path.parent_path()) / path.filename()).string();
  });
  return config;
}

}  // namespace lissom::runner
