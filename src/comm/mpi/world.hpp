#pragma once

#include <memory>
#include <string>

#include "comm/communicator.hpp"

namespace lissom::mpi {

/// All the ranks of this job. MPI starts only under a launcher such as mpirun or srun: alone it
/// would take a third of a second, and fail on login nodes that have no interconnect.
class World {
 public:
  World();
  /// Collective. After an error on one rank, call abort() instead.
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  Communicator& ranks() { return *ranks_; }
  /// Ends every rank at once. Only for a world of several ranks.
  [[noreturn]] static void abort(int exit_code);

 private:
  bool started_;
  std::unique_ptr<Communicator> ranks_;
};

std::string library_version();

}  // namespace lissom::mpi
