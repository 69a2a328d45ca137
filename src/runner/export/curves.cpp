// Rods, strands and beams as OBJ lines or as a .hair file.

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "formats/curve_file.hpp"
#include "runner/export/writers.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

template <class T>
std::vector<T> constant(const store::CaseReader& stored, const std::string& name) {
  const std::string path = "constants/" + name;
  if (!store::h5::exists(stored.group(), path)) return {};
  return store::h5::read<T>(store::h5::open(stored.group(), path));
}

/// The curves of a stored case. The vertices of each follow one another from its root.
class StoredCurves {
 public:
  explicit StoredCurves(const store::CaseReader& stored)
      : stored_(stored),
        rods_(constant<Index>(stored, "vertices/rod")),
        radii_(constant<double>(stored, "vertices/radius")),
        closes_(rods_.size()) {
    if (rods_.empty())
      throw InputError("this run has no rods, strands or beams; for other things use --format ply");
    const auto set = std::ranges::find(stored.sets(), "vertices", &store::StoredSet::name);
    if (set == stored.sets().end() || set->find("position") == nullptr)
      throw InputError("there is nothing to draw: output.fields left vertices/position out");
    vertices_ = &*set;
    const std::vector<Index> ends = constant<Index>(stored, "edges/connectivity");
    for (std::size_t i = 0; i < ends.size(); i += 2) closes_[ends[i]] = ends[i + 1] < ends[i];
    if (radii_.empty()) take_radii(ends, constant<double>(stored, "edges/radius"));
  }

  std::vector<formats::FileCurve> at(Index frame) const {
    const std::vector<double> x = stored_.read(*vertices_, *vertices_->find("position"), frame);
    std::vector<formats::FileCurve> curves;
    const auto add = [&](std::size_t i) {
      curves.back().points.push_back({x[3 * i], x[3 * i + 1], x[3 * i + 2]});
      if (!radii_.empty()) curves.back().radii.push_back(radii_[i]);
    };
    for (std::size_t i = 0, root = 0; i < rods_.size(); ++i) {
      if (rods_[i] != rods_[root]) root = i;
      if (i == root) curves.emplace_back();
      add(i);
      if (closes_[i]) add(root);
    }
    return curves;
  }

 private:
  /// A vertex has the mean of its edges.
  void take_radii(const std::vector<Index>& ends, const std::vector<double>& of_edges) {
    if (of_edges.empty()) return;
    radii_.resize(rods_.size());
    std::vector<int> edges(rods_.size());
    for (std::size_t i = 0; i < ends.size(); ++i) {
      radii_[ends[i]] += (of_edges[i / 2] - radii_[ends[i]]) / ++edges[ends[i]];
    }
  }

  const store::CaseReader& stored_;
  const store::StoredSet* vertices_ = nullptr;
  std::vector<Index> rods_;
  std::vector<double> radii_;
  /// Whether an edge leads from this vertex back to the root.
  std::vector<bool> closes_;
};

void write_frame(const store::CaseReader& stored, const StoredCurves& curves, Index frame,
                 const std::string& format, const fs::path& path) {
  const std::string when =
      fmt::format("step {} time {}", stored.steps()[frame], stored.times()[frame]);
  const auto encode = format == "obj" ? formats::obj_curve_text : formats::hair_bytes;
  const std::string bytes = encode(curves.at(frame), when);
  fs::create_directories(fs::absolute(path).parent_path());
  write_file(path, bytes);
}

}  // namespace

std::string export_curves(const std::vector<StoredCase>& cases, const std::string& format,
                          const fs::path& out, bool by_case) {
  Index files = 0;
  for_each_case(cases, [&](Index number, const store::CaseReader& stored) {
    const StoredCurves curves(stored);
    const fs::path folder = by_case ? out / fmt::format("case-{:06}", number) : out;
    for (Index frame = 0; frame < std::ssize(stored.times()); ++frame, ++files) {
      write_frame(stored, curves, frame, format,
                  folder / fmt::format("frame-{:06}.{}", frame, format));
    }
  });
  return fmt::format("{} in {}", counted(files, "frame"), out.string());
}

std::string export_last_curves(const StoredCase& only, const std::string& format,
                               const fs::path& out) {
  for_each_case({only}, [&](Index number, const store::CaseReader& stored) {
    if (stored.times().empty()) throw InputError(fmt::format("case {} has no frames", number));
    write_frame(stored, StoredCurves(stored), std::ssize(stored.times()) - 1, format, out);
  });
  return "the last frame as " + out.string();
}

}  // namespace lissom::runner
