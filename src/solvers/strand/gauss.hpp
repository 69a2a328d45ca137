#pragma once

// Gauss's rule of six points on [0, 1].

#include <array>

namespace lissom::strand::gauss {

constexpr int points = 6;
using Row = std::array<double, points>;

constexpr Row places{0.033765242898423986, 0.16939530676686774, 0.38069040695840155,
                     0.61930959304159845,  0.83060469323313226, 0.96623475710157601};
constexpr Row weights{0.085662246189585173, 0.18038078652406930, 0.23395696728634552,
                      0.23395696728634552,  0.18038078652406930, 0.085662246189585173};

/// The weights that integrate from 0 to `end` the polynomial through the six values.
constexpr Row weights_to(double end) {
  Row row{};
  for (int j = 0; j < points; ++j) {
    for (int g = 0; g < points; ++g) {
      double term = end * weights[g];
      for (int m = 0; m < points; ++m) {
        if (m != j) term *= (end * places[g] - places[m]) / (places[j] - places[m]);
      }
      row[j] += term;
    }
  }
  return row;
}

/// Row i integrates from 0 to place i.
constexpr std::array<Row, points> running{weights_to(places[0]), weights_to(places[1]),
                                          weights_to(places[2]), weights_to(places[3]),
                                          weights_to(places[4]), weights_to(places[5])};

}  // namespace lissom::strand::gauss
