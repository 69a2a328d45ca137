#pragma once

// The binary form of messages, spools and checkpoints. A struct lists its members once, as
//
//   static void fields(auto& self, auto& visit) { visit(self.name, self.count); }
//
// and that list both writes and reads it. Numbers are stored as little-endian machines hold them.

#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.hpp"
#include "base/index.hpp"

namespace lissom {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept PlainValue = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Encoder {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }
  std::string take() { return std::move(bytes_); }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (PlainValue<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      T::fields(value, *this);
    }
  }
  void put(const std::string& text) {
    put(static_cast<Index>(text.size()));
    bytes_ += text;
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(static_cast<Index>(items.size()));
    for (const T& item : items) put(item);
  }

  std::string bytes_;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  bool done() const { return rest_.empty(); }

 private:
  void need(std::size_t count) const {
    if (count > rest_.size()) throw MachineError("a stored record ends too early");
  }
  std::string_view next(std::size_t count) {
    need(count);
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }
  std::size_t next_count() {
    std::size_t count = 0;
    get(count);
    need(count);
    return count;
  }
  template <class T>
  void get(T& value) {
    if constexpr (PlainValue<T>) {
      const std::string_view bytes = next(sizeof value);
      std::memcpy(&value, bytes.data(), bytes.size());
    } else {
      T::fields(value, *this);
    }
  }
  void get(std::string& text) { text = next(next_count()); }
  template <class T>
  void get(std::vector<T>& items) {
    items.resize(next_count());
    for (T& item : items) get(item);
  }

  std::string_view rest_;
};

template <class T>
std::string encode(const T& value) {
  Encoder encoder;
  encoder(value);
  return encoder.take();
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  Decoder decoder(bytes);
  decoder(value);
  return value;
}

}  // namespace lissom
