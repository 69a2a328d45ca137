#include <fmt/core.h>

#include <map>
#include <pugixml.hpp>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/body_readers.hpp"
#include "formats/svg_path.hpp"

namespace lissom::formats {
namespace {

using Point = Vec3<double>;
using pugi::xml_node;

// A few <use> elements can stand for any number of shapes.
constexpr int most_levels = 100;
constexpr std::size_t most_work = 20'000'000;

/// Without a prefix, as in svg:path.
std::string_view name_of(xml_node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

/// From declarations such as "fill: none; stroke: red".
std::string declared(std::string_view style, std::string_view name, std::string otherwise) {
  for (const std::string& item : split(style, ';')) {
    const std::vector<std::string> sides = split(item, ':');
    if (sides.size() == 2 && trim(sides[0]) == name) otherwise = trim(sides[1]);
  }
  return otherwise;
}

/// In the drawing's units, of which an inch has 96.
double length(xml_node node, const char* name, double otherwise = 0) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>({{"", 1},
                                                                             {"px", 1},
                                                                             {"in", 96},
                                                                             {"cm", 96 / 2.54},
                                                                             {"mm", 96 / 25.4},
                                                                             {"pt", 96.0 / 72},
                                                                             {"pc", 16}});
  const std::string_view text = trim(node.attribute(name).value());
  if (text.empty() || text == "auto") return otherwise;
  for (const auto& [unit, size] : units) {
    if (!text.ends_with(unit)) continue;
    if (const auto value = parse_real(text.substr(0, text.size() - unit.size())))
      return *value * size;
  }
  throw InputError(fmt::format("has {}=\"{}\"; expected a length", name, excerpt(text)));
}

std::string rounded_box(double x, double y, double width, double height, double rx, double ry) {
  if (width <= 0 || height <= 0) return "";
  rx = std::clamp(rx, 0.0, width / 2);
  ry = std::clamp(ry, 0.0, height / 2);
  return fmt::format(
      "M{0} {1} h{2} a{4} {5} 0 0 1 {4} {5} v{3} a{4} {5} 0 0 1 {6} {5} h{8} "
      "a{4} {5} 0 0 1 {6} {7} v{9} a{4} {5} 0 0 1 {4} {7} z",
      x + rx, y, width - 2 * rx, height - 2 * ry, rx, ry, -rx, -ry, 2 * rx - width,
      2 * ry - height);
}

/// Every shape as a path; empty for other elements.
std::string path_of(xml_node node) {
  const std::string_view name = name_of(node);
  if (name == "path") return node.attribute("d").value();
  if (name == "polygon" || name == "polyline") {
    const std::string_view points = trim(node.attribute("points").value());
    return points.empty() ? "" : fmt::format("M{}{}", points, name == "polygon" ? "z" : "");
  }
  if (name == "line") {
    return fmt::format("M{} {} {} {}", length(node, "x1"), length(node, "y1"), length(node, "x2"),
                       length(node, "y2"));
  }
  if (name != "rect" && name != "circle" && name != "ellipse") return "";
  const double rx = length(node, name == "circle" ? "r" : "rx", length(node, "ry"));
  const double ry = length(node, "ry", rx);
  if (name != "rect") {
    return rounded_box(length(node, "cx") - rx, length(node, "cy") - ry, 2 * rx, 2 * ry, rx, ry);
  }
  return rounded_box(length(node, "x"), length(node, "y"), length(node, "width"),
                     length(node, "height"), rx, ry);
}

struct Paint {
  bool filled = true;
  bool stroked = false;
};

class SvgReader {
 public:
  SvgReader(const std::filesystem::path& path, const std::string& text) : file_(path, text) {
    const pugi::xml_parse_result result =
        document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
      file_.refuse_at(result.offset,
                      fmt::format("is not well-formed XML: {}", lower_case(result.description())));
    }
  }

  BodyFile read() {
    const xml_node root = document_.document_element();
    if (name_of(root) != "svg") refuse(root, "is not <svg>; of XML formats only SVG is read");
    root.find_node([&](xml_node node) {
      if (const auto id = node.attribute("id"))
        by_id_.try_emplace(fmt::format("#{}", id.value()), node);
      if (name_of(node) == "style") read_style_sheet(node.text().get());
      return false;
    });
    // The page's lower left corner becomes the origin, and y points up.
    SvgTransform page{{1, 0, 0}, {0, -1, 0}, {}};
    const auto box = at(root, [&] { return parse_svg_numbers(root.attribute("viewBox").value()); });
    if (box.size() == 4) page.shift = {-box[0], box[1] + box[3], 0};
    visit(root, page, {}, 0);
    join_open_paths();
    if (loops_.empty()) refuse(root, "has no closed path or shape");
    return {std::move(loops_), {notes_.begin(), notes_.end()}};
  }

 private:
  struct OpenPath {
    std::vector<Point> points;
    bool filled = false;
    xml_node node;
  };

  [[noreturn]] void refuse(xml_node node, std::string_view cause) const {
    file_.refuse_at(node.offset_debug(), fmt::format("<{}> {}", excerpt(name_of(node)), cause));
  }

  template <class Parse>
  std::invoke_result_t<Parse> at(xml_node node, const Parse& parse) const {
    try {
      return parse();
    } catch (const InputError& error) {
      refuse(node, error.what());
    }
  }

  void note(std::string_view what) {
    notes_.insert(fmt::format("{}: {}", file_.path().string(), what));
  }

  void read_style_sheet(std::string_view sheet) {
    for (const std::string& rule : split(sheet, '}')) {
      const std::vector<std::string> parts = split(rule, '{');
      if (parts.size() != 2) continue;
      for (const std::string& selector : split(parts[0], ',')) {
        styles_[std::string(trim(selector))] += parts[1] + ";";
      }
    }
  }

  /// Of selectors, those for one element name, class or id count.
  std::string property(xml_node node, const char* name) {
    std::string value =
        declared(styles_[std::string(name_of(node))], name, node.attribute(name).value());
    for (const std::string& group : split(node.attribute("class").value(), ' ')) {
      value = declared(styles_[fmt::format(".{}", group)], name, value);
    }
    value = declared(styles_[fmt::format("#{}", node.attribute("id").value())], name, value);
    return declared(node.attribute("style").value(), name, value);
  }

  void visit(xml_node node, SvgTransform place, Paint paint, int level) {
    work_ += 100;
    if (level > most_levels || work_ > most_work) refuse(node, "is nested or repeated too often");
    if (property(node, "display") == "none" || property(node, "visibility") == "hidden") return;
    place = place.after(at(node, [&] { return parse_svg_transform(property(node, "transform")); }));
    if (const std::string fill = property(node, "fill"); !fill.empty())
      paint.filled = fill != "none";
    if (const std::string line = property(node, "stroke"); !line.empty())
      paint.stroked = line != "none";
    if (property(node, "clip-path").starts_with("url") ||
        property(node, "mask").starts_with("url")) {
      note("clipping and masks are ignored");
    }
    const std::string_view name = name_of(node);
    if (name == "text" || name == "image") note("text and images are ignored");
    if (name == "svg" && level > 0) refuse(node, "lies within another; ungroup it");
    if (name == "svg" || name == "g" || name == "a" || name == "switch") {
      for (const xml_node child : node.children()) visit(child, place, paint, level + 1);
    } else if (name == "use") {
      const auto target =
          by_id_.find(node.attribute("href").as_string(node.attribute("xlink:href").value()));
      if (target == by_id_.end() || name_of(target->second) == "symbol") {
        refuse(node, "names no shape or group of this file; unlink it");
      }
      place.shift =
          place.apply(at(node, [&] { return Point{length(node, "x"), length(node, "y"), 0}; }));
      visit(target->second, place, paint, level + 1);
    } else {
      if (!paint.filled && !paint.stroked && name == "rect")
        note(
            "a rectangle with neither fill nor stroke counts too; delete it if it is only a frame");
      add_shape(node, place, paint.filled && name != "line");
    }
  }

  void add_shape(xml_node node, const SvgTransform& place, bool filled) {
    for (auto& [points, closed] : at(node, [&] { return parse_svg_path(path_of(node)); })) {
      for (Point& point : points) point = place.apply(point);
      work_ += points.size();
      if (!std::ranges::all_of(points, is_finite<double>)) refuse(node, "is not of finite size");
      if (geometry::bounds_of(points).diagonal() == 0) continue;
      if (closed) {
        loops_.push_back(std::move(points));
      } else {
        open_.push_back({std::move(points), filled, node});
      }
    }
  }

  /// CAD programs draw an outline as loose lines and arcs, in any order and direction.
  void join_open_paths() {
    std::vector<Point> ends;
    for (const OpenPath& path : open_)
      ends.insert(ends.end(), path.points.begin(), path.points.end());
    const double reach = ends.empty() ? 0 : 1e-4 * geometry::bounds_of(ends).diagonal();
    while (!open_.empty()) {
      OpenPath path = std::move(open_.back());
      open_.pop_back();
      const auto gap = [&](const Point& point) { return norm(point - path.points.back()); };
      const auto gap_to = [&](const OpenPath& other) {
        return std::min(gap(other.points.front()), gap(other.points.back()));
      };
      while (!open_.empty()) {
        const auto next = std::ranges::min_element(open_, {}, gap_to);
        if (gap_to(*next) > std::min(reach, gap(path.points.front()))) break;
        if (gap_to(*next) < gap(next->points.front())) std::ranges::reverse(next->points);
        path.points.insert(path.points.end(), next->points.begin() + 1, next->points.end());
        open_.erase(next);
        path.filled = false;
      }
      if (gap(path.points.front()) > reach) {
        if (!path.filled) refuse(path.node, "is open; expected a closed outline");
        note("a filled path is open, and has been closed by a straight line");
      }
      loops_.push_back(std::move(path.points));
    }
  }

  /// For its messages.
  MeshStream file_;
  pugi::xml_document document_;
  std::map<std::string, xml_node> by_id_;
  /// Declarations by selector.
  std::map<std::string, std::string> styles_;
  std::size_t work_ = 0;
  geometry::Loops loops_;
  std::vector<OpenPath> open_;
  std::set<std::string> notes_;
};

}  // namespace

BodyFile parse_svg(const std::filesystem::path& path, const std::string& text) {
  return SvgReader(path, text).read();
}

}  // namespace lissom::formats
