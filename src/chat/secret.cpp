#include "chat/secret.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string_view>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace lissom::chat {

std::string api_key() {
  std::string key(trim(environment(key_variable).value_or("")));
  if (std::ranges::any_of(key, [](char c) { return c <= ' ' || c > '~'; })) {
    throw InputError(fmt::format(
        "{} holds a space, a line break or a character beyond ASCII; expected the key alone",
        key_variable));
  }
  return key;
}

std::string without_key(const std::string& text, const std::string& key) {
  constexpr std::size_t telling = 8;
  const std::size_t run = std::min(telling, key.size());
  if (run == 0) return text;
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string result;
  std::size_t hidden_until = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view piece = std::string_view(text).substr(at, run);
    if (piece.size() == run && key.find(piece) != std::string::npos &&
        (run == telling || (!(at > 0 && is_in_word(at - 1)) && !is_in_word(at + run)))) {
      if (at >= hidden_until) result += "[key]";
      hidden_until = at + run;
    }
    if (at >= hidden_until) result += text[at];
  }
  return result;
}

}  // namespace lissom::chat
