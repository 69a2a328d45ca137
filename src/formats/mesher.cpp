#include "formats/mesher.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <map>

#include "base/file.hpp"
#include "base/subprocess.hpp"
#include "base/text.hpp"
#include "formats/body_file.hpp"
#include "geometry/element_checks.hpp"

namespace lissom::formats {
namespace fs = std::filesystem;
namespace {

using geometry::ElementMesh;

/// The lines of a mesher's output that tell what went wrong, or else its last.
std::string complaint(const std::string& output) {
  const std::vector<std::string> lines = split(output, '\n');
  std::vector<std::string> telling;
  for (const std::string& line : lines) {
    const std::string lower = lower_case(line);
    const bool tells =
        lower.find("error") != std::string::npos || lower.find("intersect") != std::string::npos;
    if (tells && telling.size() < 3) telling.emplace_back(trim(line));
  }
  if (telling.empty() && !output.empty()) telling.emplace_back(trim(lines.back()));
  return telling.empty() ? "it said nothing" : "it said: " + join(telling, " / ");
}

/// One run of a mesher, in a temporary folder of its own.
class Mesher {
 public:
  explicit Mesher(std::string name) : name_(std::move(name)) {
    const std::optional<fs::path> program = find_program(lower_case(name_));
    if (!program) {
      throw MissingMesher(
          fmt::format("needs {0} to be meshed, and {1} is not on PATH. Install it with `apt "
                      "install {1}` or `conda install -c conda-forge {1}`, or load its module",
                      name_, lower_case(name_)));
    }
    program_ = *program;
    fs::create_directory(folder_);
  }
  ~Mesher() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }
  Mesher(const Mesher&) = delete;
  Mesher& operator=(const Mesher&) = delete;

  ElementMesh run(std::vector<std::string> options, std::string_view input, std::string_view text,
                  std::string_view output) const {
    File(folder_ / input, File::Mode::create).write(text);
    options.insert(options.begin(), program_.string());
    options.push_back((folder_ / input).string());
    const ProgramResult result = run_subprocess(std::move(options), variables());
    const int signal = WIFSIGNALED(result.status) ? WTERMSIG(result.status) : 0;
    if (signal != 0 && signal != SIGSEGV && signal != SIGABRT) {
      throw MachineError(fmt::format("{} was stopped by signal {}", name_, signal));
    }
    if (result.status != 0 || !fs::exists(folder_ / output)) refuse(complaint(result.output));
    BodyFile file;
    try {
      file = read_body(folder_ / output);
    } catch (const InputError& error) {
      refuse(fmt::format("its output is not usable: {}", error.what()));
    }
    if (!std::holds_alternative<ElementMesh>(file.content)) refuse("its output is no solid");
    return std::get<ElementMesh>(std::move(file.content));
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format(
        "could not be meshed by {}. Check that it does not cross itself, or try another "
        "element_size ({})",
        name_, cause));
  }

 private:
  /// A mesher that was built with MPI must not take itself for one of our ranks, and Gmsh must not
  /// read the user's preferences.
  std::vector<std::string> variables() const {
    std::vector<std::string> all = whole_environment();
    for (const char* start : {"OMPI_", "PMI_", "PMIX_", "SLURM_", "GMSH_HOME="}) {
      std::erase_if(all, [&](const std::string& variable) { return variable.starts_with(start); });
    }
    all.push_back("GMSH_HOME=" + folder_.string());
    return all;
  }

  std::string name_;
  fs::path program_;
  fs::path folder_ = fs::absolute(fs::temp_directory_path()) / ("lissom-" + unique_name());
};

/// Elements start at the length of the short edges of a border, and grow by 0.4 of their distance
/// from it. Gmsh's default would carry those lengths through the whole body.
std::string grading_text(const geometry::Loops& loops, double size) {
  // The numbers of points, by how often `size` must be halved to fit their edges.
  std::map<int, std::vector<std::string>> levels;
  std::size_t number = 0;
  for (const geometry::Loop& loop : loops) {
    const auto edge = [&](std::size_t i) {
      return norm(loop[(i + 1) % loop.size()] - loop[i % loop.size()]);
    };
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const int level = std::ilogb(size / std::min(edge(i), edge(i + loop.size() - 1)));
      ++number;
      if (level > 0) levels[level].push_back(std::to_string(number));
    }
  }
  std::string text = "Mesh.MeshSizeExtendFromBoundary = 0;\n";
  std::vector<std::string> fields;
  for (const auto& [level, points] : levels) {
    const double least = size / std::exp2(level);
    text += fmt::format(
        "Field[{0}] = Distance;\nField[{0}].PointsList = {{{2}}};\nField[{1}] = Threshold;\n"
        "Field[{1}].InField = {0};\nField[{1}].SizeMin = {3};\nField[{1}].SizeMax = {4};\n"
        "Field[{1}].DistMin = {3};\nField[{1}].DistMax = {5};\n",
        2 * level, 2 * level + 1, join(points, ", "), least, size, least + (size - least) / 0.4);
    fields.push_back(std::to_string(2 * level + 1));
  }
  if (fields.empty()) return text;
  return text +
         fmt::format("Field[1] = Min;\nField[1].FieldsList = {{{}}};\nBackground Field = 1;\n",
                     join(fields, ", "));
}

std::string geo_text(const std::vector<geometry::Patch>& patches, double size) {
  std::string text = fmt::format("Mesh.MeshSizeMax = {};\n", size);
  std::size_t first = 1;
  geometry::Loops all;
  for (const geometry::Patch& patch : patches) {
    std::vector<std::string> loops;
    for (const geometry::Loop& loop : patch) {
      for (std::size_t i = 0; i < loop.size(); ++i) {
        text +=
            fmt::format("Point({}) = {{{}, {}, 0, {}}};\n", first + i, loop[i].x, loop[i].y, size);
      }
      for (std::size_t i = 0; i < loop.size(); ++i) {
        text +=
            fmt::format("Line({0}) = {{{0}, {1}}};\n", first + i, first + (i + 1) % loop.size());
      }
      text += fmt::format("Curve Loop({0}) = {{{0}:{1}}};\n", first, first + loop.size() - 1);
      loops.push_back(std::to_string(first));
      first += loop.size();
      all.push_back(loop);
    }
    text += fmt::format("Plane Surface({}) = {{{}}};\n", loops.front(), join(loops, ", "));
  }
  return text + grading_text(all, size);
}

std::string smesh_text(const geometry::TriangleMesh& surface) {
  std::string text = fmt::format("{} 3 0 0\n", surface.vertices.size());
  Index number = 0;
  for (const auto& [x, y, z] : surface.vertices)
    text += fmt::format("{} {} {} {}\n", number++, x, y, z);
  text += fmt::format("{} 0\n", surface.faces.size());
  for (const auto& [a, b, c] : surface.faces) text += fmt::format("3 {} {} {}\n", a, b, c);
  return text + "0\n0\n";
}

/// TetGen fills cavities too, and tags the elements of each space that the faces wall in.
void empty_cavities(ElementMesh& mesh, const geometry::TriangleMesh& surface) {
  std::map<Index, Index> largest;
  for (Index e = 0; e < std::ssize(mesh.elements); ++e) {
    Index& best = largest.try_emplace(mesh.tags[e], e).first->second;
    if (element_volume(mesh, e) > element_volume(mesh, best)) best = e;
  }
  std::erase_if(largest, [&](const auto& space) {
    return std::lround(winding_number(surface, element_center(mesh, space.second))) % 2 == 0;
  });
  Index kept = 0;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    if (largest.contains(mesh.tags[e])) mesh.elements[kept++] = mesh.elements[e];
  }
  mesh.elements.resize(kept);
  mesh.tags.assign(kept, 0);
  tidy(mesh);
}

}  // namespace

ElementMesh mesh_patches(const std::vector<geometry::Patch>& patches, double size) {
  const Mesher gmsh("Gmsh");
  ElementMesh mesh = gmsh.run({"-2", "-nt", "1", "-v", "2", "-format", "msh22", "-bin"}, "body.geo",
                              geo_text(patches, size), "body.msh");
  double area = 0;
  for (const geometry::Patch& patch : patches) {
    for (const geometry::Loop& loop : patch) {
      area += (&loop == patch.data() ? 1 : -1) * geometry::enclosed_area(loop);
    }
  }
  if (std::abs(volume(mesh) - area) > 1e-6 * area) {
    gmsh.refuse(fmt::format("it covered an area of {:g}, not {:g}", volume(mesh), area));
  }
  return mesh;
}

ElementMesh mesh_surface(const geometry::TriangleMesh& surface, double size) {
  const Mesher tetgen("TetGen");
  // With this bound on volumes, the mean edge in the bulk is `size`.
  const double most_volume = 0.19 * size * size * size;
  ElementMesh mesh = tetgen.run({fmt::format("-pq2/15AFQa{:.6e}", most_volume)}, "body.smesh",
                                smesh_text(surface), "body.1.ele");
  empty_cavities(mesh, surface);
  // A face that is missing, or one that lies inside, changes the area.
  double skin = 0;
  for (const geometry::BoundaryFace& face : boundary_faces(mesh))
    skin += norm(area_vector(mesh, face));
  if (std::abs(skin - area(surface)) > 1e-4 * area(surface)) {
    tetgen.refuse(fmt::format("its boundary has an area of {:g}, not {:g}", skin, area(surface)));
  }
  return mesh;
}

std::string gmsh_text(const ElementMesh& mesh) {
  std::string text =
      fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n", mesh.nodes.size());
  Index number = 0;
  for (const auto& [x, y, z] : mesh.nodes) text += fmt::format("{} {} {} {}\n", ++number, x, y, z);
  text += fmt::format("$EndNodes\n$Elements\n{}\n", mesh.elements.size());
  number = 0;
  for (const geometry::Element& element : mesh.elements) {
    text += fmt::format("{} {} 2 0 1", ++number, mesh.dimensions == 2 ? 2 : 4);
    for (int k = 0; k < mesh.corners(); ++k) text += fmt::format(" {}", element[k] + 1);
    text += '\n';
  }
  return text + "$EndElements\n";
}

}  // namespace lissom::formats
