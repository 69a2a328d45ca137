#pragma once

// Messages go to stderr and to every open log file. Only rank 0 gives information; any rank warns.

#include <filesystem>
#include <memory>
#include <string_view>

namespace lissom::runner {

/// `quiet` keeps information off stderr, but not out of the log files.
void configure_log(int rank, bool quiet);

void log_info(std::string_view message);
/// Information that a progress bar, where there is one, shows better.
void log_progress(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);
/// For a message that its caller will show on stderr.
void log_error_to_files(std::string_view message);

/// Whether a person watches stderr and wants a progress bar.
bool shows_bar();
int terminal_width();
/// Redraws the last line of the terminal; an empty text clears it.
void draw_bar(std::string_view text);

/// Appends the log to a file while it lives.
class LogFile {
 public:
  explicit LogFile(const std::filesystem::path& path);
  ~LogFile();
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;

 private:
  struct Sink;
  std::unique_ptr<Sink> sink_;
};

}  // namespace lissom::runner
