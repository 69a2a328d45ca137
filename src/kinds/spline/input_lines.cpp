#include "kinds/spline/input_lines.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace lissom::kinds::splines {

void InputLines::wait() {
  constexpr int patience_ms = 50;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  if (::poll(&input, 1, patience_ms) <= 0) return;
  std::array<char, longest> bytes{};
  const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count <= 0) {
    has_ended_ = count == 0 || (errno != EINTR && errno != EAGAIN);
    return;
  }
  text_.erase(0, used_).append(bytes.data(), static_cast<std::size_t>(count));
  used_ = 0;
}

std::optional<std::string> InputLines::next() {
  if (follows_return_ && used_ < text_.size()) {
    if (text_[used_] == '\n') ++used_;
    follows_return_ = false;
  }
  if (used_ == text_.size()) return std::nullopt;
  const std::size_t end = std::min(text_.find_first_of("\r\n", used_), text_.size());
  if (end == text_.size() && !has_ended_ && end - used_ <= longest) return std::nullopt;
  std::string line = text_.substr(used_, end - used_);
  follows_return_ = text_[end] == '\r';
  used_ = std::min(end + 1, text_.size());
  return line;
}

}  // namespace lissom::kinds::splines
