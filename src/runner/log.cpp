#include "runner/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>

#include "base/error.hpp"
#include "base/process.hpp"

namespace lissom::runner {
namespace {

constexpr const char* erase_line = "\r\033[K";

struct Log {
  Log() {
    files.flush_on(spdlog::level::info);
    // A full disk is reported by the write that matters, not once for every line.
    files.set_error_handler([](const std::string& /*cause*/) {});
  }

  void write(spdlog::level::level_enum level, std::string_view message, bool on_console) {
    if (rank != 0 && level == spdlog::level::info) return;
    const std::scoped_lock lock(mutex);
    files.log(level, message);
    if (!on_console) return;
    if (bar_is_drawn) std::fputs(erase_line, stderr);
    bar_is_drawn = false;
    console.set_pattern(level == spdlog::level::info ? "%H:%M:%S %v" : "%^%l:%$ %v");
    console.log(level, message);
  }

  std::mutex mutex;
  spdlog::logger console{"", std::make_shared<spdlog::sinks::stderr_color_sink_st>()};
  spdlog::logger files{""};
  int rank = 0;
  bool quiet = false;
  bool bar_is_drawn = false;
};

Log& the_log() {
  static Log log;
  return log;
}

}  // namespace

void configure_log(int rank, bool quiet) {
  the_log().rank = rank;
  the_log().quiet = quiet;
}

void log_info(std::string_view message) {
  the_log().write(spdlog::level::info, message, !the_log().quiet);
}
void log_progress(std::string_view message) {
  the_log().write(spdlog::level::info, message, !the_log().quiet && !shows_bar());
}
void log_warning(std::string_view message) { the_log().write(spdlog::level::warn, message, true); }
void log_error(std::string_view message) { the_log().write(spdlog::level::err, message, true); }
void log_error_to_files(std::string_view message) {
  the_log().write(spdlog::level::err, message, false);
}

bool shows_bar() {
  return !the_log().quiet && ::isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb";
}

int terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void draw_bar(std::string_view text) {
  Log& log = the_log();
  const std::scoped_lock lock(log.mutex);
  if (log.bar_is_drawn || !text.empty())
    std::fputs((erase_line + std::string(text)).c_str(), stderr);
  log.bar_is_drawn = !text.empty();
}

struct LogFile::Sink {
  spdlog::sink_ptr file;
};

LogFile::LogFile(const std::filesystem::path& path) : sink_(std::make_unique<Sink>()) {
  try {
    sink_->file = std::make_shared<spdlog::sinks::basic_file_sink_st>(path.string());
  } catch (const spdlog::spdlog_ex& error) {
    throw MachineError(error.what());
  }
  sink_->file->set_pattern("%Y-%m-%d %H:%M:%S %l: %v");
  const std::scoped_lock lock(the_log().mutex);
  the_log().files.sinks().push_back(sink_->file);
}

LogFile::~LogFile() {
  const std::scoped_lock lock(the_log().mutex);
  std::erase(the_log().files.sinks(), sink_->file);
}

}  // namespace lissom::runner
