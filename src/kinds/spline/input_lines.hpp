#pragma once

#include <optional>
#include <string>

namespace lissom::kinds::splines {

/// The lines of standard input, without ever waiting long for one.
class InputLines {
 public:
  static constexpr std::size_t longest = 4096;

  /// Takes what has arrived, or else what arrives within a twentieth of a second.
  void wait();
  /// The next of those that are whole. It is ended by LF or CR, so that no more is waited for. Too
  /// long a line is given before its end has come.
  std::optional<std::string> next();
  /// Whether nothing more will arrive.
  bool has_ended() const { return has_ended_; }

 private:
  std::string text_;
  std::size_t used_ = 0;
  bool follows_return_ = false;
  bool has_ended_ = false;
};

}  // namespace lissom::kinds::splines
