#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "support/scratch.hpp"

namespace lissom::formats {
namespace {

using namespace std::string_view_literals;
using Row = std::vector<std::string>;

/// Draws without the standard distributions, whose values differ between libraries.
class Draws {
 public:
  explicit Draws(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  bool coin() { return below(2) == 1; }
  std::string one_of(const Row& options) { return options[below(options.size())]; }
  double real() {
    const double mantissa = static_cast<double>(engine_() >> 11U) * 0x1p-52 - 1;
    return std::ldexp(mantissa, static_cast<int>(below(80)) - 40);
  }
  std::string text(std::string_view letters, std::size_t longest) {
    std::string result(below(longest + 1), ' ');
    for (char& c : result) c = letters[below(letters.size())];
    return result;
  }

 private:
  std::mt19937_64 engine_;
};

/// Seventeen significant digits, which give back the same double.
std::string spell(double value, bool comma, Draws& draws) {
  std::string text = draws.coin() ? fmt::format("{:.16e}", value) : fmt::format("{:.17g}", value);
  if (comma) std::ranges::replace(text, '.', ',');
  if (draws.coin()) std::ranges::replace(text, 'e', 'D');
  return draws.below(4) == 0 ? '"' + text + '"' : text;
}

struct Sample {
  std::string file;
  NumberTable table;
};

/// Columns x, y and z, saved in a random mixture of the accepted forms.
Sample draw_sample(Draws& draws) {
  const std::string delimiter = draws.one_of({",", ", ", ";", "\t", " ", "   ", "|"});
  const std::string line_end = draws.one_of({"\n", "\r\n", "\r"});
  const bool comma = delimiter.front() != ',' && draws.coin();
  const bool header = draws.below(4) > 0;
  const std::size_t rotation = header ? draws.below(3) : 0;
  const bool labels = header && draws.coin();
  const bool trailing = draws.coin();

  Sample sample{draws.one_of({"", "\xEF\xBB\xBF"}), {}};
  Index line = 0;
  const auto add_line = [&](const std::string& text) {
    sample.file += text + line_end;
    ++line;
  };
  const auto add_row = [&](const std::string& start, Row cells, const std::string& label) {
    std::ranges::rotate(cells, cells.begin() + static_cast<Index>(rotation));
    if (labels) cells.insert(cells.begin() + 1, label);
    add_line(start + join(cells, delimiter) + (trailing ? delimiter : ""));
  };
  if (draws.coin()) add_line("Probes");
  if (header) add_row(draws.one_of({"", "# "}), {"x", "Y", "\"z [m]\""}, "label");
  for (std::size_t rows = 1 + draws.below(5); rows > 0; --rows) {
    if (draws.coin()) add_line(draws.one_of({"", delimiter + delimiter, "# caf\xE9, \"a"}));
    Row cells;
    for (int column = 0; column < 3; ++column) {
      cells.push_back(spell(sample.table.values.emplace_back(draws.real()), comma, draws));
    }
    add_row("", cells, draws.one_of({"tip", "7", R"("a, b; ""c""")"}));
    sample.table.lines.push_back(line);
  }
  if (draws.coin()) sample.file.resize(sample.file.size() - line_end.size());
  return sample;
}

void mutate(std::string& file, Draws& draws) {
  constexpr std::string_view bytes = "\"\"\n\n\r,,;\t  #%.-+eD019xyz[]()=\0\xFF\xFE\xE2\x88"sv;
  for (std::size_t edits = 1 + draws.below(4); edits > 0; --edits) {
    const std::size_t at = draws.below(file.size() + 1);
    const std::size_t length = draws.below(draws.below(8) == 0 ? file.size() + 1 : 3);
    file.replace(at, length, draws.text(bytes, 2));
  }
}

TEST(CsvProperty, NumbersSurviveAnyMixtureOfForms) {
  const test::Scratch scratch;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Draws draws(seed);
    const Sample sample = draw_sample(draws);
    SCOPED_TRACE(sample.file);
    const NumberTable table = read_numbers(scratch.write("p.csv", sample.file), {"x", "y", "z"});
    ASSERT_EQ(table.values, sample.table.values);
    ASSERT_EQ(table.lines, sample.table.lines);
  }
}

TEST(CsvProperty, TextSurvivesWritingAndReading) {
  const test::Scratch scratch;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Draws draws(seed);
    Row header{"case", "status", "rings.0.radius", "message"};
    header.resize(1 + draws.below(header.size()));
    std::string file = csv_line(header);
    std::vector<Row> rows(1 + draws.below(4), Row(header.size()));
    for (Row& row : rows) {
      for (std::string& cell : row) cell = draws.text("ab \t\n\",;|#%/[]=-'", 6);
      // A row of empty cells is a blank row.
      if (row.size() > 1) row[draws.below(row.size())] += 'c';
      file += csv_line(row);
    }
    SCOPED_TRACE(file);
    const TextTable table = read_table(scratch.write("results.csv", file));
    ASSERT_EQ(table.header, header);
    ASSERT_EQ(table.rows, rows);
  }
}

TEST(CsvProperty, ADamagedFileGivesAWholeTableOrAOneLineMessage) {
  const test::Scratch scratch;
  for (unsigned seed = 0; seed < 5000; ++seed) {
    Draws draws(seed);
    std::string file = draw_sample(draws).file;
    mutate(file, draws);
    SCOPED_TRACE(file);
    const std::filesystem::path path = scratch.write("p.csv", file);
    const auto check = [&](const auto& read) {
      try {
        read();
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::StartsWith(path.string() + ':'));
        EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("\n")));
      }
    };
    check([&] {
      const NumberTable table = read_numbers(path, {"x", "y", "z"});
      EXPECT_EQ(table.values.size(), 3 * table.lines.size());
      EXPECT_TRUE(std::ranges::all_of(table.values, [](double v) { return std::isfinite(v); }));
    });
    check([&] {
      const TextTable table = read_table(path);
      EXPECT_THAT(table.rows, testing::Each(testing::SizeIs(table.header.size())));
    });
  }
}

}  // namespace
}  // namespace lissom::formats
