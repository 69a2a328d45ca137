#pragma once

#include <optional>
#include <string>

#include "base/index.hpp"

namespace lissom::chat {

/// Why the text is no address to post to, without quoting it: it may hold a password.
std::optional<std::string> address_problem(const std::string& url);

/// Whether what is posted there leaves this machine unencrypted.
bool is_exposed(const std::string& url);

/// The address with `/chat/completions` at the end of its path.
std::string completions_address(const std::string& url);

struct Response {
  /// 0 if no whole response came, and `problem` then says why.
  int status = 0;
  std::string problem;
  std::string body;
  /// [s] from Retry-After, or 0.
  double retry_after = 0;
};

inline constexpr Index largest_response = 1 << 20;

/// Posts JSON, with a bearer token unless that is empty. Follows no redirect, and gives up after
/// `timeout` [s] or `largest_response` bytes.
Response post(const std::string& url, const std::string& token, const std::string& json,
              double timeout);

}  // namespace lissom::chat
