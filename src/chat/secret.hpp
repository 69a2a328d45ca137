#pragma once

#include <string>

namespace lissom::chat {

/// The only variable that is ever sent, so that no config can name another, and no key that was set
/// for one service goes to a different one unasked.
inline constexpr const char* key_variable = "LISSOM_API_KEY";

/// Empty if there is none. Throws an InputError, without quoting it, if no header can carry it.
std::string api_key();

/// The text with "[key]" for each run of eight or more of the key's characters. A shorter key is
/// replaced where it stands as a word.
std::string without_key(const std::string& text, const std::string& key);

}  // namespace lissom::chat
