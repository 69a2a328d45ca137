// yaml-cpp's own nodes keep duplicate keys, share aliased values and know no merge keys, so the
// tree is built here from its parser's events.

#include "config/parse.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "formats/text_file.hpp"

namespace lissom::config {
namespace {

constexpr Index max_file_bytes = 100'000'000;
constexpr std::size_t max_depth = 64;
constexpr Index max_copied_bytes = 100'000'000;

using Form = Node::Form;

Index bytes_of(const Node& node, std::size_t depth) {
  if (depth > max_depth) return max_copied_bytes + 1;
  auto bytes = static_cast<Index>(sizeof(Node) + node.name.size() + node.text.size());
  for (const Node& item : node.items) bytes += bytes_of(item, depth + 1);
  return bytes;
}

/// YAML 1.1: a map's own keys win over merged ones, and earlier merged maps over later ones.
void apply_merge_key(Node& map, const std::map<std::string, Location>& own_keys) {
  if (!own_keys.contains("<<")) return;
  const Node merged = map.member("<<");
  map.erase("<<");
  std::map<std::string, Location> taken = own_keys;
  for (const Node& donor : merged.is_list() ? merged.items : std::vector{merged}) {
    if (!donor.is_map()) {
      merged.where.fail(fmt::format("<< is {}; expected a map or a list of maps", donor.summary()));
    }
    for (const Node& item : donor.items) {
      if (taken.emplace(item.name, item.where).second) map.items.push_back(item);
    }
  }
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Location origin, bool count_lines)
      : origin_(std::move(origin)), count_lines_(count_lines) {
    root_.where = origin_;
  }

  Node take() { return std::move(root_); }

  Location at(const YAML::Mark& mark) const {
    return count_lines_ ? Location{origin_.source, mark.line + 1} : origin_;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(started_, true)) {
      at(mark).fail("a second YAML document starts here; expected only one");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(Node::make(Form::null, at(mark)), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) at(mark).fail("this alias lies inside the value that it names");
    Node copy = counted_copy(found->second, at(mark));
    copy.where = at(mark);
    add(std::move(copy), YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    check_tag(mark, tag);
    const bool quoted = tag == "!" || tag.ends_with(":str");
    add(Node::make(quoted ? Form::string : Form::plain, at(mark), text), anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Form::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Form::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;
    std::map<std::string, Location> keys;
  };

  void check_tag(const YAML::Mark& mark, const std::string& tag) const {
    constexpr std::string_view prefix = "tag:yaml.org,2002:";
    for (const char* type : {"str", "int", "float", "seq", "map"}) {
      if (tag.starts_with(prefix) && tag.substr(prefix.size()) == type) return;
    }
    if (tag.size() > 1) {
      at(mark).fail(
          fmt::format("the tag {} has no meaning here; expected a plain value", excerpt(tag)));
    }
  }

  Node counted_copy(const Node& node, const Location& where) {
    copied_bytes_ += bytes_of(node, open_.size());
    if (copied_bytes_ > max_copied_bytes) {
      where.fail(fmt::format("aliases expand to more than {} or {} levels",
                             format_bytes(max_copied_bytes), max_depth));
    }
    return node;
  }

  void open(Form form, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    check_tag(mark, tag);
    if (open_.size() == max_depth) {
      at(mark).fail(fmt::format("values are nested more than {} deep", max_depth));
    }
    open_.push_back({.node = Node::make(form, at(mark)), .anchor = anchor, .key = {}, .keys = {}});
  }

  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    apply_merge_key(last.node, last.keys);
    add(std::move(last.node), last.anchor);
  }

  std::string path_of(const std::string& name) const {
    std::string path;
    for (std::size_t level = 0; level + 1 < open_.size(); ++level) {
      const Open& parent = open_[level];
      path =
          join_path(path, parent.key ? parent.key->text : std::to_string(parent.node.items.size()));
    }
    return excerpt(join_path(path, name));
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = counted_copy(node, node.where);
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.is_map() && !parent.key) {
      if (!node.is_scalar()) {
        node.where.fail(fmt::format("a key is {}; expected a name", node.summary()));
      }
      const auto [first, is_new] = parent.keys.emplace(node.text, node.where);
      if (!is_new) {
        node.where.fail(fmt::format("duplicate key {}; it is first set at {}", path_of(node.text),
                                    first->second.text()));
      }
      parent.key = std::move(node);
      return;
    }
    if (parent.key) {
      node.name = parent.key->text;
      node.where = parent.key->where;
      parent.key.reset();
    }
    parent.node.items.push_back(std::move(node));
  }

  Location origin_;
  bool count_lines_;
  bool started_ = false;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  Index copied_bytes_ = 0;
};

Node parse(const std::string& text, const Location& origin, bool count_lines) {
  TreeBuilder builder(origin, count_lines);
  std::istringstream stream(text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    builder.at(error.mark).fail(fmt::format("not valid YAML: {}", excerpt(error.msg)));
  }
  return builder.take();
}

/// yaml-cpp misreads tabs and no-break spaces in the layout, or reports only "illegal map value".
void refuse_odd_blanks(std::string_view text, Location where) {
  for (where.line = 1; !text.empty(); ++where.line) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string_view content = trim(line);
    if (content.empty() || content.starts_with('#')) continue;
    if (content.starts_with("\u00A0") ||
        content.substr(0, content.find_first_of("\"'#")).find(":\u00A0") !=
            std::string_view::npos) {
      where.fail(fmt::format("\"{}\" holds a no-break space (U+00A0); expected a plain one",
                             excerpt(content)));
    }
    if (line.find('\t') < line.find_first_not_of(" \t")) {
      where.fail(fmt::format("\"{}\" is indented with a tab; expected spaces", excerpt(content)));
    }
  }
}

}  // namespace

Node parse_file(const std::filesystem::path& path) {
  const std::string text = formats::read_text(path, max_file_bytes);
  return parse_document(
      text, {.name = path.string(), .folder = std::filesystem::absolute(path).parent_path()});
}

Node parse_document(const std::string& text, const Source& source) {
  const Location origin{std::make_shared<Source>(source)};
  refuse_odd_blanks(text, origin);
  return parse(text, origin, true);
}

Node parse_value(const std::string& text, const Location& where) {
  return parse(text, where, false);
}

}  // namespace lissom::config
