#include "runner/folder/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "config/parse.hpp"
#include "runner/folder/json.hpp"
#include "store/published.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

/// Starting over deletes what a manifest lists, so it may list nothing outside its folder.
bool stays_inside(const fs::path& path) {
  return !path.empty() && path.is_relative() && path == path.lexically_normal() &&
         *path.begin() != ".." && path != ".";
}

bool is_sound(const Manifest& manifest) {
  return std::ranges::all_of(manifest.children, stays_inside) &&
         std::ranges::all_of(manifest.inputs, [](const auto& input) {
           const fs::path path = input.first;
           return path.is_absolute() ||
                  (stays_inside(path) && path.parent_path() == Folder::inputs_name);
         });
}

}  // namespace

std::optional<Manifest> find_manifest(const Folder& folder) {
  if (!fs::exists(folder.manifest())) return std::nullopt;
  try {
    const Json json = read_json(folder.manifest());
    store::refuse_newer_format(folder.manifest(), json.at("format_version"));
    Manifest manifest{.config = json.at("config"),
                      .inputs = json.at("inputs"),
                      .build = json.at("build"),
                      .device_model = json.at("device_model"),
                      .first_sample_by_case = json.at("first_sample_by_case"),
                      .failed = json.at("failed"),
                      .children = json.at("children")};
    if (is_sound(manifest)) return manifest;
  } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): reported below.
  }
  throw InputError(fmt::format("{} is damaged or was not written by Lissom; choose another folder",
                               folder.manifest().string()));
}

Manifest read_manifest(const Folder& folder) {
  if (auto manifest = find_manifest(folder)) return std::move(*manifest);
  throw InputError(
      fmt::format("{} {}; expected the output folder of a run", folder.root.string(),
                  fs::exists(folder.root) ? "has no manifest.json" : "does not exist"));
}

void write_manifest(const Folder& folder, const Manifest& manifest) {
  write_file(folder.manifest(),
             format_json({{"format_version", store::format_version},
                          {"config", manifest.config},
                          {"inputs", manifest.inputs},
                          {"build", manifest.build},
                          {"device_model", manifest.device_model},
                          {"first_sample_by_case", manifest.first_sample_by_case},
                          {"failed", manifest.failed},
                          {"children", manifest.children}}));
}

config::Node parse_frozen(const Folder& folder, const std::string& config) {
  // Named without its folder, so that a failed case's message is the same wherever it ran.
  return config::parse_document(
      config, {.name = folder.config().filename().string(), .folder = fs::absolute(folder.root)});
}

}  // namespace lissom::runner
