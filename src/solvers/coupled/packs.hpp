#pragma once

#include <algorithm>
#include <vector>

#include "exec/buffer.hpp"
#include "exec/loops.hpp"
#include "solvers/coupled/packing.hpp"
#include "solvers/coupled/work.hpp"

namespace lissom::coupled {

/// The memory of a batch: a pack of cases after another, all with one layout.
template <class T, class Space>
class Packs {
 public:
  using Way = typename Exchange<T, Space>::Way;
  using Rows = Buffer<T, Space>;
  static constexpr int width = Lanes<T>::width;

  Packs(Space space, std::span<const Model* const> models, std::span<const double> dts)
      : space_(space), packing_(models, width) {
    const int fixed = packing_.fixed_numbers();
    std::vector<T> numbers(count() * fixed);
    // Spare lanes repeat the last case, which costs no further contacts.
    for (Index lane = 0; lane < count() * width; ++lane) {
      const Index from = std::min(lane, std::ssize(models) - 1);
      put(packing_.numbers_of(*models[from], dts[from]), lane, numbers);
    }
    state_places_ = Buffer<int, Space>::uploaded(packing_.state_places());
    samples_ = Buffer<float, Space>::uploaded(rigid::samples_of(models.front()->rigid));
    rebuild(Rows::uploaded(numbers), fixed, false);
  }

  Index count() const { return packing_.packs(); }
  Packing& packing() { return packing_; }
  const Layout& layout() const { return packing_.layout(); }

  /// A lane of rows, which have the same length for each pack.
  static void put(std::span<const double> values, Index lane, std::vector<T>& rows) {
    T* const row = rows.data() + lane / width * values.size();
    for (std::size_t k = 0; k < values.size(); ++k) {
      Lanes<T>::set(row[k], lane % width, static_cast<typename Lanes<T>::Real>(values[k]));
    }
  }
  /// The sign of a zero may depend on the contacts of other lanes, so it is dropped.
  std::vector<double> get(const std::vector<T>& rows, Index lane) const {
    std::vector<double> values(rows.size() / count());
    const T* const row = rows.data() + lane / width * values.size();
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = Lanes<T>::get(row[k], lane % width) + 0.0;
    return values;
  }

  void exchange_state(Rows& rows, Way way) { exchange(state_places_, 0, rows, way); }
  void exchange_adjoint(Rows& rows, Way way) { exchange(state_places_, size_, rows, way); }
  std::vector<T> material_adjoints() {
    Rows rows;
    exchange(Buffer<int, Space>::uploaded(packing_.material_places()), size_, rows, Way::out);
    return rows.download();
  }

  /// Gives it adjoints that are all zero, or takes them away.
  void set_adjoints(bool wanted) {
    has_adjoints_ = wanted;
    rebuild(std::move(numbers_), stride_, false);
  }

  /// Keeps the fixed numbers and their adjoints.
  void double_room() {
    packing_.double_room();
    rebuild(std::move(numbers_), stride_, has_adjoints_);
  }

  /// Without tapes or status.
  autodiff::Memory<T> memory_of(Index pack) {
    return {.numbers = numbers_.span().data() + pack * stride_,
            .size = size_,
            .integers = integers_.span().data() + pack * (integers_.size() / count()),
            .samples = samples_.span().data()};
  }
  int size() const { return size_; }

 private:
  void exchange(const Buffer<int, Space>& places, Index shift, Rows& rows, Way way) {
    if (way == Way::out) rows.renew(count() * places.size());
    const Exchange<T, Space> copy{numbers_.span().subspan(shift, numbers_.size()), stride_,
                                  places.span(), rows.span(), way};
    if constexpr (std::is_same_v<Space, Host>) {
      for (Index pack = 0; pack < count(); ++pack) {
        for (Index k = 0; k < places.size(); ++k) copy(pack, k);
      }
    } else {
      for_each(space_, rows.size(), copy);
    }
  }

  void rebuild(const Rows& old, Index old_stride, bool keeps_adjoints) {
    const std::vector<T> from = old.download();
    const int old_size = std::exchange(size_, packing_.numbers());
    stride_ = (has_adjoints_ ? 2 : 1) * Index{size_};
    std::vector<T> to(count() * stride_);
    for (Index pack = 0; pack < count(); ++pack) {
      for (int half = 0; half < (keeps_adjoints ? 2 : 1); ++half) {
        std::copy_n(&from[pack * old_stride + half * old_size], packing_.fixed_numbers(),
                    &to[pack * stride_ + half * size_]);
      }
    }
    numbers_ = Rows::uploaded(to);
    integers_ = Buffer<int, Space>::uploaded(packing_.integers());
  }

  Space space_;
  Packing packing_;
  bool has_adjoints_ = false;
  /// The numbers of one pack, without and with any adjoints.
  int size_ = 0;
  Index stride_ = 0;
  Rows numbers_;
  Buffer<int, Space> integers_;
  Buffer<float, Space> samples_;
  Buffer<int, Space> state_places_;
};

}  // namespace lissom::coupled
