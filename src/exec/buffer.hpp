#pragma once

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
  /// The items have no value until they are written.
  explicit Buffer(Index size)
      : data_(size == 0 ? nullptr : static_cast<T*>(backend::allocate(Space{}, size * sizeof(T)))),
        size_(size) {}

  static Buffer uploaded(std::span<const T> values) {
    Buffer buffer(std::ssize(values));
    buffer.upload(values);
    return buffer;
  }

  Index size() const { return size_; }
  Span<T, Space> span() { return {data_.get(), size_}; }
  Span<const T, Space> span() const { return {data_.get(), size_}; }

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

  std::unique_ptr<T, Release> data_;
  Index size_;
};

}  // namespace lissom
