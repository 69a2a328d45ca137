#pragma once

// A job script has two readers with different rules: bash, and sbatch for its #SBATCH lines.

#include <string>
#include <string_view>
#include <vector>

namespace lissom::runner {

bool has_control_character(std::string_view text);

/// One word for bash, on one line. The text must hold no null character.
std::string shell_word(std::string_view text);
std::string shell_words(const std::vector<std::string>& words);

/// One word, or a piece of one, for an #SBATCH line. The text must hold no control character.
std::string directive_word(std::string_view text);

}  // namespace lissom::runner
