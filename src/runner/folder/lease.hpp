#pragma once

// Locks that need no flock, which cluster file systems refuse or honour on one node only. A holder
// has a file of its own in the folder of locks, and touches it every two seconds. A taker writes
// its file first and then looks for rivals, so of two that race at least one sees the other. A
// rival on this machine is alive if its process is; one elsewhere, while its file is touched.

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/ticker.hpp"
#include "runner/folder/layout.hpp"
#include "runner/plan/part.hpp"

namespace lissom::runner {

/// Two leases exclude each other when they have the same purpose, and either their parts overlap
/// or they disagree about the number of cases.
struct LeaseScope {
  /// A word without dots.
  std::string purpose;
  Part part;
  Index cases = 0;

  static LeaseScope work(const Part& share, Index count) { return {"work", share, count}; }
  /// For short changes to the manifest, the config and the counters.
  static LeaseScope records() { return {"records", {}, 0}; }
  static LeaseScope publishing() { return {"publishing", {}, 0}; }
};

/// A live run holds a rival lease.
class FolderBusy : public InputError {
 public:
  using InputError::InputError;
};

/// Lets any rank make sure of a lease before it changes the folder. The user may have removed the
/// folder and begun another experiment there, or a rival may have taken a suspended holder for
/// dead.
struct LeaseProof {
  std::filesystem::path file;

  /// Throws a MachineError if the lease is gone.
  void check() const;
};

class Lease {
 public:
  /// Long enough for a holder that was just killed to be gone.
  static constexpr double brief_patience = 3;
  static constexpr double long_patience = 3600;

  /// Tries for `patience` seconds before it throws FolderBusy.
  Lease(const Folder& folder, const LeaseScope& scope, double patience);
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  std::string file_name() const { return path_.filename().string(); }

  /// Removes the leases of dead processes of this machine.
  static void clear_dead(const Folder& folder);

  /// Who works in a folder, as "process 12 on node3". Writes nothing and does not wait.
  static std::vector<std::string> workers(const Folder& folder);

 private:
  std::filesystem::path path_;
  Ticker heartbeat_;
};

}  // namespace lissom::runner
