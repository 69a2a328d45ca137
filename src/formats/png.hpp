#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lissom::formats {

struct Image {
  int width = 0;
  int height = 0;
  /// 1 for grey; 3 for red, green and blue.
  int channels = 3;
  /// Row by row from the top, with the channels of a pixel together.
  std::vector<std::uint8_t> pixels;
};

/// The content of a PNG file. Equal images give equal bytes.
std::string png_bytes(const Image& image);

struct Mask {
  int width = 0;
  int height = 0;
  /// Row by row from the top: 0 for the background, 1 where the object fills the pixel.
  std::vector<float> cover;
};

/// Any PNG. Where its opacity varies, that is the mask. Otherwise a pixel counts by its brightest
/// channel. The image's least value counts as 0 and its greatest as 1, so labels or a colour map do
/// as well as black and white. Throws an InputError that names the file.
Mask read_mask(const std::filesystem::path& path);

}  // namespace lissom::formats
