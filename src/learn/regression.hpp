#pragma once

// The objective of networks that predict some columns of a table from others.

#include <memory>
#include <string>
#include <vector>

#include "learn/objective.hpp"
#include "learn/table.hpp"

namespace lissom::learn {

/// The mean, over rows and targets, of the error or of its square, in deviations of each target.
enum class Loss : unsigned char { l1, l2 };

/// One network, and its columns of the table.
struct Fit {
  std::string name;
  /// Its inputs and outputs are as many as these columns.
  Architecture architecture;
  std::vector<Index> inputs;
  std::vector<Index> targets;
};

struct Regression {
  std::vector<Fit> fits;
  Loss loss = Loss::l1;
  Index batch = 128;
  /// From 1 to the batch.
  int parts = 1;
  /// How many rows of training data are in memory at a time.
  Index window_rows = 1 << 20;
  /// How many rows of validation data make the sample.
  Index sample_rows = 2048;
  /// They decide the first weights and the order of the rows.
  Index seed = 0;
  Index sample = 0;
};

/// Reads the training table once, to scale its columns. The other table may be without pages.
template <class Real, class Space>
std::unique_ptr<Objective<Real, Space>> make_regression(Space space, const Regression& regression,
                                                        std::unique_ptr<Table> training,
                                                        std::unique_ptr<Table> validation);

}  // namespace lissom::learn
