#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "base/error.hpp"
#include "base/index.hpp"
#include "exec/backend.hpp"
#include "exec/span.hpp"

namespace lissom {

/// Owns an array in a space. Data crosses to or from the host only through upload and download.
template <class T, class Space>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// The items have no value until they are written.
  explicit Buffer(Index size) : data_(allocate(size)), size_(size), capacity_(size) {}

  static Buffer uploaded(std::span<const T> values) {
    Buffer buffer(std::ssize(values));
    buffer.upload(values);
    return buffer;
  }

  Index size() const { return size_; }
  Span<T, Space> span() { return {data_.get(), size_}; }
  Span<const T, Space> span() const { return {data_.get(), size_}; }

  /// Keeps the items that still fit; new ones have no value. Memory grows geometrically and is
  /// never given back, so a size that wanders soon stops allocating. Growing invalidates spans.
  void resize(Index size) {
    if (size > capacity_) {
      const Index capacity = std::max(size, capacity_ + capacity_ / 2);
      Memory larger = allocate(capacity);
      if (size_ > 0) backend::copy(Space{}, larger.get(), data_.get(), size_ * sizeof(T));
      data_ = std::move(larger);
      capacity_ = capacity;
    }
    size_ = size;
  }

  /// Like resize(), but no item keeps its value. Returns the new span.
  Span<T, Space> renew(Index size) {
    size_ = 0;
    resize(size);
    return span();
  }

  void upload(std::span<const T> values) {
    expect(std::ssize(values) == size_, "an upload must fill the buffer");
    if (size_ > 0) backend::upload(Space{}, data_.get(), values.data(), values.size_bytes());
  }

  /// Fills `values` with the items from `first` on.
  void download(std::span<T> values, Index first) const {
    expect(first >= 0 && first + std::ssize(values) <= size_, "a download must stay in the buffer");
    if (values.empty()) return;
    backend::download(Space{}, values.data(), data_.get() + first, values.size_bytes());
  }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    download(values, 0);
    return values;
  }

 private:
  struct Release {
    void operator()(T* data) const noexcept { backend::release(Space{}, data); }
  };

  using Memory = std::unique_ptr<T, Release>;

  static Memory allocate(Index size) {
    if (size == 0) return nullptr;
    return Memory(static_cast<T*>(backend::allocate(Space{}, size * sizeof(T))));
  }

  Memory data_;
  Index size_ = 0;
  Index capacity_ = 0;
};

/// Copies one item to the host.
template <class T, class Space>
std::remove_const_t<T> download_item(Span<T, Space> items, Index index) {
  expect(index >= 0 && index < items.size(), "a download must stay in the span");
  std::remove_const_t<T> item{};
  backend::download(Space{}, &item, items.data() + index, sizeof(T));
  return item;
}

/// Copies within a space, to the front of `to`. The spans must not overlap.
template <class T, class Space>
void copy_items(std::type_identity_t<Span<const T, Space>> from, Span<T, Space> to) {
  expect(from.size() <= to.size(), "a copy must fit");
  if (from.size() > 0) backend::copy(Space{}, to.data(), from.data(), from.size() * sizeof(T));
}

}  // namespace lissom
