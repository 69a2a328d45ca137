#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "base/error.hpp"
#include "comm/communicator.hpp"

namespace lissom::runner {

struct Failure {
  ExitCode code = ExitCode::finished;
  std::string message;
  bool folder_is_busy = false;

  static void fields(auto& self, auto& visit) {
    visit(self.code, self.message, self.folder_is_busy);
  }
};

/// What the exception that is being handled means to the user.
Failure current_failure();

/// An error that every rank knows of and throws, so the job can end in good order.
class SharedError : public std::runtime_error {
 public:
  explicit SharedError(const Failure& failure)
      : std::runtime_error(failure.message), failure_(failure) {}
  const Failure& failure() const { return failure_; }

 private:
  Failure failure_;
};

/// Runs `action` on every rank. If it throws on any, all throw a SharedError. It must make no
/// collective call that an error could skip.
void together(Communicator& ranks, const std::function<void()>& action);

/// Runs `action` on rank 0 and gives every rank its bytes, or its error as a SharedError.
std::string on_first_rank(Communicator& ranks, const std::function<std::string()>& action);

}  // namespace lissom::runner
