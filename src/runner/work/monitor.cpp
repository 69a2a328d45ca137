#include "runner/work/monitor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/bytes.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "runner/log.hpp"
#include "store/record.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

constexpr double tick_seconds = 0.2;
constexpr double note_seconds = 2;
constexpr auto note_lifetime = std::chrono::seconds(20);

std::string bar(double share, const std::string& text) {
  const int room = terminal_width() - 1;
  const int width = std::min(room - static_cast<int>(text.size()) - 3, 40);
  if (width < 5) return text.substr(0, room);
  const auto filled = static_cast<std::size_t>(share * width);
  return fmt::format("[{:<{}}] {}", std::string(filled, '#'), width, text);
}

}  // namespace

std::vector<ProgressNote> read_progress(const Folder& folder) {
  std::vector<ProgressNote> notes;
  for (const fs::path& path : list_folder(folder.progress())) {
    try {
      if (Draft::is_draft(path) ||
          fs::file_time_type::clock::now() - fs::last_write_time(path) > note_lifetime) {
        continue;
      }
      Index offset = 0;
      if (const auto record = store::read_record(File(path, File::Mode::read), offset)) {
        notes.push_back(decode<ProgressNote>(*record));
      }
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): its run just ended.
    }
  }
  return notes;
}

Monitor::Monitor(const Folder& folder, Dealer& dealer, const Meters& meters, Index cases,
                 Index steps)
    : note_(folder.progress() / unique_name()),
      dealer_(dealer),
      meters_(meters),
      cases_(cases),
      steps_(steps) {
  ticker_.emplace(tick_seconds, [this] { tick(); });
}

Monitor::~Monitor() {
  ticker_.reset();
  draw_bar("");
  std::error_code never_written;
  fs::remove(note_, never_written);
}

void Monitor::tick() {
  const Tally tally = dealer_.total();
  const double now = watch_.seconds();
  const auto total = static_cast<double>(cases_ * Tally::whole_case);
  const double share = std::min(static_cast<double>(tally.computed + tally.restored) / total, 1.0);
  const double left =
      tally.computed > 0 ? now * (1 - share) * total / static_cast<double>(tally.computed) : -1;

  const Index whole = steps_ > 0 ? steps_ : cases_;
  const std::string text =
      fmt::format("{}%, {} of {}{}", static_cast<int>(100 * share),
                  static_cast<Index>(share * static_cast<double>(whole) + 0.01),
                  counted(whole, steps_ > 0 ? "step" : "case"),
                  left < 0 ? "" : ", " + format_duration(left) + " left");
  if (now >= next_line_) {
    log_progress(text);
    next_line_ = now + std::clamp(now / 4, first_line_gap, last_line_gap);
  }
  if (shows_bar()) draw_bar(bar(share, text));
  if (now >= next_note_) {
    write_note(left);
    next_note_ = now + note_seconds;
  }
}

void Monitor::write_note(double seconds_left) const {
  try {
    const Draft draft(note_);
    store::write_record(File(draft.path(), File::Mode::create),
                        encode(ProgressNote{seconds_left, meters_.phases()}));
    fs::rename(draft.path(), note_);     // Worth no sync.
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the run can do without.
  }
}

}  // namespace lissom::runner
