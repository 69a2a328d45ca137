#include "config/emit.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "config/compare.hpp"
#include "config/parse.hpp"
#include "config/value.hpp"

namespace lissom::config {
namespace {

using Form = Node::Form;

/// Starts with a character that needs quotes, so that it comes back as a string.
std::string awkward_text(std::mt19937_64& random) {
  const std::vector<std::string> pieces{" ",  ":", "#", "\"", "'",  "\\", "\n",
                                        "\t", ",", "]", "é",  "- ", "*"};
  std::string text = "?";
  for (auto n = random() % 30; n > 0; --n) text += pieces[random() % pieces.size()];
  return text;
}

Node random_tree(std::mt19937_64& random, int depth) {
  const auto pick = depth == 0 ? 3 : random() % (depth < 4 ? 4 : 2);
  if (pick == 0) return Node::real(static_cast<double>(random() % 2000) / 7 - 100, {});
  if (pick == 1) return Node::make(Form::string, {}, awkward_text(random));
  Node node = Node::make(pick == 2 ? Form::list : Form::map, {});
  for (auto n = random() % 5 + (depth == 0 ? 1 : 0); n > 0; --n) {
    node.items.push_back(random_tree(random, depth + 1));
    if (node.is_map()) node.items.back().name = awkward_text(random) + std::to_string(n);
  }
  return node;
}

TEST(Emit, AnyTreeComesBackAsItWas) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937_64 random(seed);
    const Node tree = random_tree(random, 0);
    const std::string text = emit_document(tree);
    ASSERT_THAT(differences(tree, parse_document(text, {"test", {}})), testing::IsEmpty()) << text;
  }
}

TEST(Emit, AnyDoubleKeepsItsBitsAndHasAPoint) {
  for (std::uint64_t n = 0; n < 20'000; ++n) {
    const std::uint64_t bits = n * 0x9E3779B97F4A7C15U;
    if (!std::isfinite(std::bit_cast<double>(bits))) continue;
    const Node node = Node::real(std::bit_cast<double>(bits), {});
    ASSERT_THAT(node.text, testing::HasSubstr("."));
    ASSERT_EQ(std::bit_cast<std::uint64_t>(Value(node).real()), bits) << node.text;
  }
}

}  // namespace
}  // namespace lissom::config
