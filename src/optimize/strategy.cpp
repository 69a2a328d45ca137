#include "optimize/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "optimize/matrix.hpp"
// After matrix.hpp, which fixes Eigen's threads.
#include <Eigen/Eigenvalues>

namespace lissom::optimize {
namespace {

double dot(const double* a, const double* b, Index size) {
  return std::inner_product(a, a + size, b, 0.0);
}

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double effective_count(std::span<const double> weights) {
  return std::pow(sum_of(weights), 2) / dot(weights.data(), weights.data(), std::ssize(weights));
}

/// The symmetric root. Rounding may leave an eigenvalue below zero, which counts as zero.
std::vector<double> root_of(const std::vector<double>& covariance, Index size) {
  fix_cache_sizes();
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(
      Matrix(Eigen::Map<const Matrix>(covariance.data(), size, size)));
  std::vector<double> root(covariance.size());
  for (Index k = 0; k < size; ++k) {
    const double* const axis = solver.eigenvectors().data() + k * size;
    const double length = std::sqrt(std::max(solver.eigenvalues()[k], 0.0));
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < size; ++j) root[i * size + j] += length * axis[i] * axis[j];
    }
  }
  return root;
}

}  // namespace

Strategy::Strategy(std::vector<double> mean, double sigma, int population)
    : size_(std::ssize(mean)),
      weights_(population, 1),
      mean_(std::move(mean)),
      sigma_(sigma),
      covariance_(size_ * size_),
      sigma_path_(size_),
      covariance_path_(size_) {
  for (Index i = 0; i < size_; ++i) covariance_[i * size_ + i] = 1;
  if (population < 2) return;
  for (int k = 0; k < population; ++k) weights_[k] = std::log((population + 1) / (2.0 * (k + 1)));
  const std::span<double> positive = std::span(weights_).first(population / 2);
  const std::span<double> negative = std::span(weights_).subspan(population / 2);
  const auto n = static_cast<double>(size_);
  mu_eff_ = effective_count(positive);
  c_sigma_ = (mu_eff_ + 2) / (n + mu_eff_ + 5);
  c_path_ = (4 + mu_eff_ / n) / (n + 4 + 2 * mu_eff_ / n);
  c_one_ = 2 / (std::pow(n + 1.3, 2) + mu_eff_);
  c_mu_ = std::min(1 - c_one_, 2 * (mu_eff_ - 1.75 + 1 / mu_eff_) / (std::pow(n + 2, 2) + mu_eff_));
  const double negative_total =
      std::min({1 + c_one_ / c_mu_, 1 + 2 * effective_count(negative) / (mu_eff_ + 2),
                (1 - c_one_ - c_mu_) / (n * c_mu_)});
  const double up = 1 / sum_of(positive);
  const double down = -negative_total / sum_of(negative);
  for (double& weight : weights_) weight *= weight > 0 ? up : down;
}

std::vector<double> Strategy::sample(RandomKey key) {
  const std::vector<double> root = root_of(covariance_, size_);
  const Index count = std::ssize(weights_) * size_;
  normals_.resize(count);
  steps_.resize(count);
  for (Index i = 0; i < count; ++i) {
    key.element = i;
    normals_[i] = normal(key);
  }
  std::vector<double> points(count);
  for (Index first = 0; first < count; first += size_) {
    for (Index i = 0; i < size_; ++i) {
      steps_[first + i] = dot(&root[i * size_], &normals_[first], size_);
      points[first + i] = mean_[i] + sigma_ * steps_[first + i];
    }
  }
  return points;
}

void Strategy::update(std::span<const int> ranking) {
  const auto n = static_cast<double>(size_);
  std::vector<double> step(size_);
  std::vector<double> whitened(size_);
  for (std::size_t k = 0; k < ranking.size() && weights_[k] > 0; ++k) {
    for (Index i = 0; i < size_; ++i) {
      step[i] += weights_[k] * steps_[ranking[k] * size_ + i];
      whitened[i] += weights_[k] * normals_[ranking[k] * size_ + i];
    }
  }
  const auto follow = [&](std::vector<double>& path, double rate, const std::vector<double>& move,
                          double gate) {
    const double gain = gate * std::sqrt(rate * (2 - rate) * mu_eff_);
    for (Index i = 0; i < size_; ++i) path[i] = (1 - rate) * path[i] + gain * move[i];
  };
  for (Index i = 0; i < size_; ++i) mean_[i] += sigma_ * step[i];
  ++generation_;
  if (ranking.size() < 2) return;

  follow(sigma_path_, c_sigma_, whitened, 1);
  const double expected = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  const double length = std::sqrt(dot(sigma_path_.data(), sigma_path_.data(), size_)) / expected;
  const double damping = 1 + c_sigma_ + 2 * std::max(0.0, std::sqrt((mu_eff_ - 1) / (n + 1)) - 1);
  sigma_ *= std::exp(std::min(1.0, c_sigma_ / damping * (length - 1)));
  const bool stalls =
      length >= (1.4 + 2 / (n + 1)) * std::sqrt(1 - std::pow(1 - c_sigma_, 2 * generation_));
  follow(covariance_path_, c_path_, step, stalls ? 0 : 1);

  const double kept =
      1 + (stalls ? c_one_ * c_path_ * (2 - c_path_) : 0) - c_one_ - c_mu_ * sum_of(weights_);
  for (double& value : covariance_) value *= kept;
  const auto add_square = [&](double weight, const double* y) {
    for (Index i = 0; i < size_; ++i) {
      for (Index j = 0; j < size_; ++j) covariance_[i * size_ + j] += weight * (y[i] * y[j]);
    }
  };
  add_square(c_one_, covariance_path_.data());
  for (std::size_t k = 0; k < ranking.size(); ++k) {
    const double* const z = &normals_[ranking[k] * size_];
    add_square(c_mu_ * weights_[k] * (weights_[k] < 0 ? n / dot(z, z, size_) : 1),
               &steps_[ranking[k] * size_]);
  }
}

}  // namespace lissom::optimize
