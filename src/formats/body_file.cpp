#include "formats/body_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "formats/body_readers.hpp"
#include "formats/csv.hpp"
#include "formats/mesh_file.hpp"
#include "formats/text_encoding.hpp"
#include "formats/text_file.hpp"

namespace lissom::formats {
namespace fs = std::filesystem;
namespace {

constexpr Index max_bytes = 4'000'000'000;
constexpr std::string_view known =
    "Gmsh, TetGen, Medit, legacy VTK, OBJ, STL, SVG or a table of x and y";

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

void refuse_other_formats(const fs::path& path, const std::string& extension) {
  constexpr std::array<std::array<std::string_view, 2>, 12> others{{{".vtu", "XML VTK"},
                                                                    {".vtp", "XML VTK"},
                                                                    {".meshb", "binary Medit"},
                                                                    {".inp", "Abaqus"},
                                                                    {".ply", "PLY"},
                                                                    {".off", "OFF"},
                                                                    {".step", "STEP"},
                                                                    {".stp", "STEP"},
                                                                    {".dxf", "DXF"},
                                                                    {".geo", "Gmsh geometry"},
                                                                    {".poly", "TetGen geometry"},
                                                                    {".xdmf", "XDMF"}}};
  for (const auto& [ending, name] : others) {
    if (extension == ending) refuse(path, fmt::format("is {}; expected {}", name, known));
  }
}

/// Empty where the file cannot be read, which its reader then explains.
std::string first_bytes(const fs::path& path) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return {};
  return File(path, File::Mode::read).read(0, 4096);
}

BodyFile read_binary(const fs::path& path, BodyFile (*parse)(MeshStream)) {
  if (const auto size = static_cast<double>(fs::file_size(path)); size > max_bytes) {
    refuse(path,
           fmt::format("is {}; expected at most {}", format_bytes(size), format_bytes(max_bytes)));
  }
  const std::string bytes = read_file(path);
  return parse({path, bytes, true});
}

bool is_binary_gmsh(const fs::path& path, std::string_view start) {
  if (!start.starts_with("$MeshFormat")) return false;
  MeshStream header(path, start);
  header.word("$MeshFormat");
  header.word("the version");
  return header.take("1");
}

bool is_binary_vtk(const fs::path& path, std::string_view start) {
  MeshStream header(path, start);
  if (!lower_case(header.line()).starts_with("# vtk")) return false;
  header.line();
  return header.take("binary");
}

BodyFile read_tetgen(const fs::path& path, const fs::path& other) {
  const std::string text = read_text(path, max_bytes);
  if (!fs::exists(other)) {
    refuse(path, fmt::format("is half of a TetGen mesh; expected {} beside it",
                             other.filename().string()));
  }
  const std::string other_text = read_text(other, max_bytes);
  return lower_case(path.extension().string()) == ".node"
             ? parse_tetgen({path, text}, {other, other_text})
             : parse_tetgen({other, other_text}, {path, text});
}

/// A loop ends where it comes back to its first point, or with the table.
BodyFile read_points(const fs::path& path) {
  const TableColumns columns = find_columns(path, {"x", "y", "z"});
  std::vector<std::string> names{"x", "y"};
  if ((columns.named.empty() ? columns.width : columns.named.size()) == 3) names.emplace_back("z");
  const NumberTable table = read_numbers(path, names);
  geometry::Loops loops(1);
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    const double* const values = &table.values[row * names.size()];
    if (names.size() == 3 && values[2] != table.values[2]) {
      throw InputError(fmt::format("{}:{}: z changes from {} to {}; expected an outline in x and y",
                                   path.string(), table.lines[row], table.values[2], values[2]));
    }
    const Vec3<double> point{values[0], values[1], 0};
    if (loops.back().size() > 2 && point == loops.back().front()) {
      loops.emplace_back();
    } else {
      loops.back().push_back(point);
    }
  }
  if (loops.back().empty()) loops.pop_back();
  return {std::move(loops), {}};
}

bool has_surface_lines(const fs::path& path, std::string_view text) {
  for (MeshStream in(path, text); !in.peek().empty(); in.line()) {
    const std::string word = lower_case(in.word("a word"));
    if (word == "v" || word == "facet") return true;
  }
  return false;
}

BodyFile read_by_content(const fs::path& path, const std::string& extension) {
  const std::string start = first_bytes(path);
  if (is_binary_gmsh(path, start)) return read_binary(path, parse_gmsh);
  if (is_binary_vtk(path, start)) return read_binary(path, parse_vtk);
  if (extension == ".stl") return {read_mesh(path), {}};
  if (start.find('\0') != std::string::npos && !is_utf16(start)) {
    refuse_other_formats(path, extension);
    return {read_mesh(path), {}};
  }
  const std::string text = read_text(path, max_bytes);
  const std::string first = lower_case(MeshStream(path, text).peek());
  if (lower_case(trim(text).substr(0, 5)) == "# vtk") return parse_vtk({path, text});
  if (first.starts_with('$')) return parse_gmsh({path, text});
  if (first == "meshversionformatted") return parse_medit({path, text});
  refuse_other_formats(path, extension);
  if (first.starts_with('<')) return parse_svg(path, text);
  if (extension == ".obj" || has_surface_lines(path, text)) return {read_mesh(path), {}};
  // These say best what is missing from a file that is named after them.
  if (extension == ".msh") return parse_gmsh({path, text});
  if (extension == ".mesh") return parse_medit({path, text});
  if (extension == ".vtk") return parse_vtk({path, text});
  if (extension == ".svg") return parse_svg(path, text);
  return read_points(path);
}

}  // namespace

BodyFile read_body(const fs::path& path) {
  if (const std::optional<fs::path> other = companion_of(path)) return read_tetgen(path, *other);
  try {
    return read_by_content(path, lower_case(path.extension().string()));
  } catch (const MachineError& failure) {
    throw InputError(failure.what());
  }
}

std::optional<fs::path> companion_of(const fs::path& path) {
  constexpr std::array<std::array<std::string_view, 2>, 4> pairs{
      {{".node", ".ele"}, {".ele", ".node"}, {".NODE", ".ELE"}, {".ELE", ".NODE"}}};
  for (const auto& [one, other] : pairs) {
    if (path.extension() == one) return fs::path(path).replace_extension(other);
  }
  return std::nullopt;
}

}  // namespace lissom::formats
