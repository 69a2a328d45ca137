#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lissom {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The candidate fewest edits away from `word`; empty when there are no candidates.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

/// `text` made fit for a one-line message: shortened, with control characters escaped.
std::string excerpt(std::string_view text);

/// The whole of `text` as a decimal number, in any locale. "nan" and "inf" are numbers here, and
/// a value beyond the range of a double is infinite or zero.
std::optional<double> parse_real(std::string_view text);

/// "1 rank", "3 ranks".
std::string counted(long long count, std::string_view noun);

/// "1.5 GB", in powers of 1000.
std::string format_bytes(double bytes);

/// "0.25 s", "3 min 20 s", "2 h 05 min".
std::string format_duration(double seconds);

}  // namespace lissom
