#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/index.hpp"
#include "math/vec3.hpp"

namespace lissom::formats {

/// Finite points in order, as a file has them: they may repeat, or be too few for a curve. A loop
/// ends with its first point again.
struct FileCurve {
  std::vector<Vec3<double>> points;
  /// By point, or none.
  std::vector<double> radii;
  /// The line that each point came from, counted from 1. None in a binary file.
  std::vector<Index> lines;
};

/// At least one curve, from OBJ lines, a .hair file or a table. Throws an InputError naming the
/// file and the place.
std::vector<FileCurve> read_curves(const std::filesystem::path& path);

/// The readers that it chooses from by the file's extension.
std::vector<FileCurve> read_obj_curves(const std::filesystem::path& path);
std::vector<FileCurve> read_hair_curves(const std::filesystem::path& path);

/// The content of such files, for curves with a point each and all with radii or none. OBJ has no
/// radii. A .hair file has single precision, and an InputError is thrown for what it cannot count.
std::string obj_curve_text(std::span<const FileCurve> curves, std::string_view remark);
std::string hair_bytes(std::span<const FileCurve> curves, std::string_view remark);

}  // namespace lissom::formats
