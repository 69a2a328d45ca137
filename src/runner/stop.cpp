#include "runner/stop.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>

#include "base/text.hpp"

namespace lissom::runner {
namespace {

// Handlers may touch nothing but lock-free atomics.
std::atomic<int> caught_signal = 0;
std::atomic<long> first_interrupt_ms = 0;

void on_signal(int number) {
  caught_signal = number;
  if (number != SIGINT) return;
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  const long now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  long first = 0;
  // One Ctrl-C can arrive twice at once, from the terminal and from a wrapper.
  if (!first_interrupt_ms.compare_exchange_strong(first, now_ms) && now_ms - first > 1000) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGUSR1, SIGTERM, SIGINT}) ::sigaction(number, &action, nullptr);
  // A write beyond a limit on file size then fails as a full disk does, and a closed pipe on
  // stderr does not end the run.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

bool Stop::requested() const { return requested_ || out_of_time_ || caught_signal != 0; }

void Stop::mind_walltime(double seconds) {
  if (!walltime_) return;
  const double reserve = std::clamp(*walltime_ / 10, 0.5, 60.0);
  if (watch_.seconds() + 2 * seconds + reserve > *walltime_) out_of_time_ = true;
}

std::string Stop::cause() const {
  switch (caught_signal) {
    case SIGUSR1: return "SIGUSR1";
    case SIGTERM: return "SIGTERM";
    case SIGINT: return "SIGINT";
    default: return out_of_time_ ? "the wall time" : "a signal or the wall time on another rank";
  }
}

std::optional<double> parse_slurm_time(const std::string& text) {
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string::npos;
  std::string flat = text;
  if (has_days) flat[dash] = ':';
  const std::vector<std::string> parts = split(flat, ':');
  constexpr std::array<double, 4> units{86400, 3600, 60, 1};
  if (parts.size() > (has_days ? 4 : 3) || (has_days && text.find(':') < dash)) return std::nullopt;

  std::size_t unit = 0;
  if (!has_days) unit = parts.size() == 3 ? 1 : 2;
  double seconds = 0;
  for (const std::string& part : parts) {
    if (part.empty() || part.size() > 9 ||
        part.find_first_not_of("0123456789") != std::string::npos) {
      return std::nullopt;
    }
    seconds += std::stod(part) * units[unit++];
  }
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

}  // namespace lissom::runner
