#include "learn/passes.hpp"

#include <algorithm>

#include "learn/gemm.hpp"
#include "learn/loops.hpp"

namespace lissom::learn {
namespace {

template <class Real, class Space>
void activate_all(Activation activation, Span<Real, Space> values, Span<Real, Space> slopes) {
  const auto run = [&](const auto& functor) { for_each_cell(Space{}, 1, values.size(), functor); };
  if (activation == Activation::tanh) {
    run(Activate<Activation::tanh, Real, Space>{values, slopes});
  } else if (activation == Activation::relu) {
    run(Activate<Activation::relu, Real, Space>{values, slopes});
  } else if (activation == Activation::elu) {
    run(Activate<Activation::elu, Real, Space>{values, slopes});
  } else {
    run(Activate<Activation::silu, Real, Space>{values, slopes});
  }
}

}  // namespace

template <class Real, class Space>
Passes<Real, Space>::Passes(const Architecture& architecture, Index most_rows)
    : activation_(architecture.activation),
      layers_(layers_of(architecture)),
      most_rows_(most_rows),
      ones_(Buffer<Real, Space>::uploaded(std::vector<Real>(most_rows, 1))) {
  int widest = architecture.inputs;
  for (const Layer& layer : layers_) {
    widest = std::max(widest, layer.outputs);
    values_.emplace_back(most_rows * layer.outputs);
    slopes_.emplace_back(layer.activates ? most_rows * layer.outputs : 0);
  }
  for (int k = 0; k < 3; ++k) {
    tangents_.emplace_back(most_rows * widest);
    adjoints_.emplace_back(most_rows * widest);
  }
}

template <class Real, class Space>
Index Passes<Real, Space>::rows_of(Input matrix, int columns) const {
  const Index rows = matrix.size() / columns;
  expect(rows > 0 && rows <= most_rows_ && rows * columns == matrix.size(),
         "a pass takes whole rows, and no more than it has room for");
  return rows;
}

template <class Real, class Space>
auto Passes<Real, Space>::weights_of(const Layer& layer) const -> Input {
  return weights_.subspan(layer.first, layer.first_bias() - layer.first);
}

template <class Real, class Space>
void Passes<Real, Space>::scale_by_slopes(std::size_t layer, Output matrix) const {
  const Index period = rows_ * layers_[layer].outputs;
  expect(rows_ == 1 || matrix.size() == period, "a derivative has the rows of the forward pass");
  for_each_cell(Space{}, matrix.size() / period, period,
                ScaleColumns<Real, Space>{slopes_[layer].span(), matrix});
}

template <class Real, class Space>
auto Passes<Real, Space>::spare(std::vector<Buffer<Real, Space>>& matrices, Index size, Input used,
                                Input kept) -> Output {
  const auto is_free = [&](const Buffer<Real, Space>& matrix) {
    return matrix.span().data() != used.data() && matrix.span().data() != kept.data();
  };
  return std::ranges::find_if(matrices, is_free)->span().subspan(0, size);
}

template <class Real, class Space>
auto Passes<Real, Space>::forward(Input weights, Input x) -> Input {
  expect(weights.size() == layers_.back().end(), "the weights fit the architecture");
  weights_ = weights;
  x_ = x;
  rows_ = rows_of(x, layers_.front().inputs);
  Input in = x;
  Input earlier;
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    const Layer& layer = layers_[k];
    const Output out = values_[k].span().subspan(0, rows_ * layer.outputs);
    const Input bias = weights.subspan(layer.first_bias(), layer.outputs);
    if (layer.closes_block) {
      for_each_cell(Space{}, rows_, layer.outputs, AddRow<Real, Space>{earlier, bias, out});
    } else {
      for_each_cell(Space{}, rows_, layer.outputs, SetRows<Real, Space>{bias, out});
    }
    gemm<Real>(Space{}, {rows_, layer.outputs, layer.inputs, Transposed::right, true}, in,
               weights_of(layer), out);
    if (layer.activates) activate_all(activation_, out, slopes_[k].span());
    earlier = in;
    in = out;
  }
  return in;
}

template <class Real, class Space>
auto Passes<Real, Space>::tangent(Input dx) -> Input {
  const Index rows = rows_of(dx, layers_.front().inputs);
  Output in = spare(tangents_, dx.size(), dx, {});
  copy_items<Real>(dx, in);
  Output earlier;
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    const Layer& layer = layers_[k];
    const Output out =
        layer.closes_block ? earlier : spare(tangents_, rows * layer.outputs, in, earlier);
    gemm<Real>(Space{}, {rows, layer.outputs, layer.inputs, Transposed::right, layer.closes_block},
               in, weights_of(layer), out);
    if (layer.activates) scale_by_slopes(k, out);
    earlier = in;
    in = out;
  }
  return in;
}

template <class Real, class Space>
auto Passes<Real, Space>::descend(Input dy, Output gradient) -> Input {
  const Index rows = rows_of(dy, layers_.back().outputs);
  Output out = spare(adjoints_, dy.size(), dy, {});
  copy_items<Real>(dy, out);
  Output later;
  for (std::size_t k = layers_.size(); k-- > 0;) {
    const Layer& layer = layers_[k];
    if (layer.activates) scale_by_slopes(k, out);
    if (gradient.size() > 0) {
      gemm<Real>(Space{}, {layer.outputs, layer.inputs, rows, Transposed::left}, out,
                 k == 0 ? x_ : Input(values_[k - 1].span()),
                 gradient.subspan(layer.first, layer.first_bias() - layer.first));
      gemm<Real>(Space{}, {1, layer.outputs, rows}, ones_.span(), out,
                 gradient.subspan(layer.first_bias(), layer.outputs));
      if (k == 0) break;
    }
    const bool opens_block = k + 1 < layers_.size() && layers_[k + 1].closes_block;
    const Output in = opens_block ? later : spare(adjoints_, rows * layer.inputs, out, later);
    gemm<Real>(Space{}, {rows, layer.inputs, layer.outputs, Transposed::neither, opens_block}, out,
               weights_of(layer), in);
    later = out;
    out = in;
  }
  return out;
}

template <class Real, class Space>
auto Passes<Real, Space>::reverse(Input dy) -> Input {
  return descend(dy, {});
}

template <class Real, class Space>
void Passes<Real, Space>::reverse(Input dy, Output gradient) {
  expect(gradient.size() == weights_.size() && dy.size() == rows_ * layers_.back().outputs,
         "a gradient is of the weights and the rows of the forward pass");
  descend(dy, gradient);
}

template class Passes<float, Host>;
template class Passes<double, Host>;
template class Passes<float, Device>;
template class Passes<double, Device>;

}  // namespace lissom::learn
