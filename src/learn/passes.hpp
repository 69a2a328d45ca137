#pragma once

#include <vector>

#include "exec/buffer.hpp"
#include "learn/network.hpp"

namespace lissom::learn {

/// The layers of a network on up to `most_rows` samples at once, without its scalings. Matrices
/// have a row for each sample. A pass runs on the calling thread, and its result lasts until the
/// next pass of that name.
template <class Real, class Space>
class Passes {
 public:
  using Input = Span<const Real, Space>;
  using Output = Span<Real, Space>;

  Passes(const Architecture& architecture, Index most_rows);

  /// The other passes differentiate the last of these, whose arguments must outlive them. After a
  /// forward pass of one row they take any number of rows, all at that point.
  Input forward(Input weights, Input x);
  /// J dx.
  Input tangent(Input dx);
  /// J^T dy.
  Input reverse(Input dy);
  /// The gradient of sum(dy * y) by the weights. `dy` has the rows of the forward pass.
  void reverse(Input dy, Output gradient);

 private:
  Index rows_of(Input matrix, int columns) const;
  Input weights_of(const Layer& layer) const;
  void scale_by_slopes(std::size_t layer, Output matrix) const;
  /// One of three matrices that is neither of these two.
  Output spare(std::vector<Buffer<Real, Space>>& matrices, Index size, Input used, Input kept);
  /// From the outputs to the inputs; given a gradient, it fills that and stops a layer sooner.
  Input descend(Input dy, Output gradient);

  Activation activation_;
  std::vector<Layer> layers_;
  Index most_rows_;
  Input weights_;
  Input x_;
  Index rows_ = 0;
  /// By layer.
  std::vector<Buffer<Real, Space>> values_;
  std::vector<Buffer<Real, Space>> slopes_;
  std::vector<Buffer<Real, Space>> tangents_;
  std::vector<Buffer<Real, Space>> adjoints_;
  Buffer<Real, Space> ones_;
};

}  // namespace lissom::learn
