#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace lissom {

/// What other programs make for a run, such as meshes. Their output may differ between versions and
/// machines, so the first copy in the run's folder is the one that every rank, case and restart
/// uses. Safe on several threads, and for several processes with one folder.
class GeneratedFiles {
 public:
  /// Files there are used from now on, and nothing is written.
  void look_in(const std::filesystem::path& folder);
  /// Writes there what it has handed out so far, and from now on whatever is made.
  void keep_in(const std::filesystem::path& folder);
  bool is_keeping() const;

  struct Generated {
    std::filesystem::path path;
    std::string bytes;
  };
  /// The `recipe` is all that the content depends on. Calls `make` only if no copy is found.
  Generated get(std::string_view recipe, std::string_view extension,
                const std::function<std::string()>& make);

  /// No other object has it.
  const std::string& id() const { return id_; }
  static bool is_generated(const std::filesystem::path& path);

 private:
  std::string id_ = unique_name();
  mutable std::mutex mutex_;
  std::filesystem::path folder_;
  bool keeping_ = false;
  /// By name, until there is a folder to keep them in.
  std::map<std::string, std::string> held_;
};

}  // namespace lissom
