#pragma once

#include <span>
#include <vector>

#include "base/index.hpp"
#include "math/random.hpp"

namespace lissom::optimize {

/// The normal distribution of CMA-ES, with negative weights. Equations and constants are those of
/// Hansen, "The CMA evolution strategy: a tutorial", arXiv 1604.00772.
class Strategy {
 public:
  Strategy(std::vector<double> mean, double sigma, int population);

  const std::vector<double>& mean() const { return mean_; }
  /// Over the coordinates.
  double mean_variance() const {
    double trace = 0;
    for (Index i = 0; i < size_; ++i) trace += covariance_[i * size_ + i];
    return sigma_ * sigma_ * trace / static_cast<double>(size_);
  }

  /// A row for each of the population. The key's element is not used.
  std::vector<double> sample(RandomKey key);
  /// `ranking` lists the rows of the last sample, the best first.
  void update(std::span<const int> ranking);

  static void fields(auto& self, auto& visit) {
    visit(self.mean_, self.sigma_, self.covariance_, self.sigma_path_, self.covariance_path_,
          self.generation_);
  }

 private:
  Index size_;
  std::vector<double> weights_;
  /// The effective number of parents, and the rates of learning.
  double mu_eff_ = 1;
  double c_sigma_ = 0;
  double c_path_ = 0;
  double c_one_ = 0;
  double c_mu_ = 0;

  std::vector<double> mean_;
  double sigma_;
  std::vector<double> covariance_;
  std::vector<double> sigma_path_;
  std::vector<double> covariance_path_;
  int generation_ = 0;

  /// Of the last sample: z, which is standard normal, and y = C^1/2 z.
  std::vector<double> normals_;
  std::vector<double> steps_;
};

}  // namespace lissom::optimize
