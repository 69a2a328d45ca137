#include "solvers/strand/fitting/starts.hpp"

#include <cmath>

#include "solvers/strand/quadrature.hpp"

namespace lissom::strand {
namespace {

/// A polygon this near to its curve's length turns by about 0.2 rad at a vertex.
constexpr double enough_length = 0.998;
constexpr int most_edges = 1 << 16;

/// Fills `chords`, and returns their length.
double cut(const Target& target, int edges, std::vector<Vector>& chords) {
  chords.clear();
  double length = 0;
  Vector last = target.at(0);
  for (int i = 1; i <= edges; ++i) {
    const Vector next = target.at(static_cast<double>(i) / edges);
    chords.push_back(next - last);
    length += norm(chords.back());
    last = next;
  }
  return length;
}

}  // namespace

Starts::Starts(const Target& target, const Frame& root, int elements)
    : root_(root), elements_(elements) {
  std::vector<Vector> chords;
  while (cut(target, elements * edges_, chords) < enough_length && elements * edges_ < most_edges) {
    edges_ *= 2;
  }
  chords.push_back(target.tangent(1));
  Pose pose{{}, root};
  for (const Vector& chord : chords) {
    const Vector ahead = pose.frame.to_local(chord);
    const double aside = std::sqrt(ahead.y * ahead.y + ahead.z * ahead.z);
    const double factor = aside > 0 ? std::atan2(aside, ahead.x) / aside : 0;
    turns_.emplace_back(-factor * ahead.z, factor * ahead.y);
    pose = advance(pose, {0, turns_.back().real(), turns_.back().imag()}, 1);
  }
}

Helix Starts::means(const std::vector<double>& twists) const {
  Helix helix{{{}, root_}, {}, {}};
  const double length = 1.0 / elements_;
  const int last = elements_ * edges_;
  std::complex<double> roll = 1;
  for (int e = 0; e < elements_; ++e) {
    const std::complex<double> unroll = std::polar(1.0, -twists[e] * length / edges_);
    std::complex<double> sum;
    for (int k = 0; k <= edges_; ++k) {
      const int i = e * edges_ + k;
      const bool is_shared = k % edges_ == 0 && i % last != 0;
      if (k > 0) roll *= unroll;
      sum += (is_shared ? 0.5 : 1.0) * roll * turns_[i];
    }
    helix.append(length, {twists[e], sum.real() / length, sum.imag() / length});
  }
  return helix;
}

Helix Starts::transported() const { return means(std::vector<double>(elements_)); }

Helix Starts::frenet() const {
  const int last = elements_ * edges_;
  std::vector<double> twists;
  for (int e = 0; e < elements_; ++e) {
    // The first term keeps the rounding errors of a straight element from twisting it.
    std::complex<double> sum = 1e-6 / (static_cast<double>(last) * last);
    for (int i = e * edges_; i < (e + 1) * edges_; ++i) {
      // The turns at the two ends cover half an edge, and are not evenly spaced.
      if (i > 0 && i + 1 < last) sum += turns_[i + 1] * std::conj(turns_[i]);
    }
    twists.push_back(sum.real() > 0 ? std::arg(sum) * last : 0);
  }
  return means(twists);
}

std::vector<int> Starts::pieces() const {
  std::vector<int> pieces;
  for (int e = 0; e < elements_; ++e) {
    double turn = 0;
    for (int k = 0; k < edges_; ++k) turn += std::sqrt(std::norm(turns_[e * edges_ + k]));
    pieces.push_back(pieces_for(turn, {1, 0, 0}));
  }
  return pieces;
}

}  // namespace lissom::strand
