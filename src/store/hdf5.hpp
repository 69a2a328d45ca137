#pragma once

// The part of HDF5 that we use, with owning handles and with failures thrown as MachineError.
// The library is not thread-safe: only a rank's main thread calls it, or a case under lock_hdf5().

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "store/array.hpp"

namespace lissom::store::h5 {

/// Any object of the library, by its hid_t.
class Handle {
 public:
  /// Throws if `id` says that the call which made it failed.
  explicit Handle(std::int64_t id);
  ~Handle();
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }

  std::int64_t id() const { return id_; }
  /// Unlike the destructor, reports a failure to write what was still buffered.
  void close();

 private:
  std::int64_t id_;
};

Handle create_file(const std::filesystem::path& path);
Handle open_file(const std::filesystem::path& path);

/// Whether the library can write one file from several ranks.
bool is_parallel();
/// Collective, and so is closing it. Opens a file through MPI-IO on the communicator with this
/// Fortran handle. Each rank may then write on its own to datasets that were reserved.
Handle open_file_together(const std::filesystem::path& path, int communicator);

/// Missing parents of a new group, dataset or link are created.
Handle create_group(const Handle& parent, const std::string& path);
Handle create_dataset(const Handle& parent, const std::string& path, Scalar scalar,
                      const Shape& shape, bool compress = false);
/// Uncompressed, and with its place in the file fixed, so that writing it changes nothing else.
Handle reserve_dataset(const Handle& parent, const std::string& path, Scalar scalar,
                       const Shape& shape);
void link_to_file(const Handle& parent, const std::string& path, const std::string& file,
                  const std::string& target);

Handle open(const Handle& parent, const std::string& path);
bool exists(const Handle& parent, const std::string& path);
/// The members of a group, sorted; none if there is no such group.
std::vector<std::string> members(const Handle& parent, const std::string& path);
/// The paths, from `parent`, of all arrays in a group and in the groups within it.
std::vector<std::string> arrays_below(const Handle& parent, const std::string& path);

Shape shape_of(const Handle& dataset);
Scalar scalar_of(const Handle& dataset);
void write_rows(const Handle& dataset, Scalar scalar, Index first, Index count, const void* data);
/// Rows along the second axis, at one place along the first.
void write_rows_of_frame(const Handle& dataset, Scalar scalar, Index frame, Index first,
                         Index count, const void* data);
void read_rows(const Handle& dataset, Scalar scalar, Index first, Index count, void* data);

template <class T>
void write(const Handle& parent, const std::string& path, const std::vector<T>& values,
           Shape shape = {}) {
  if (shape.empty()) shape = {std::ssize(values)};
  Handle dataset = create_dataset(parent, path, store::scalar_of<T>(), shape);
  write_rows(dataset, store::scalar_of<T>(), 0, shape.front(), values.data());
  dataset.close();
}

/// `count` rows, converted to T; all of them by default.
template <class T>
std::vector<T> read(const Handle& dataset, Index first = 0, Index count = -1) {
  Shape shape = shape_of(dataset);
  if (count >= 0) shape.front() = count;
  std::vector<T> values(product(shape));
  read_rows(dataset, store::scalar_of<T>(), first, shape.front(), values.data());
  return values;
}

/// An empty shape gives a scalar attribute.
void set_numbers(const Handle& object, const std::string& name, Scalar scalar, const Shape& shape,
                 const void* data);
template <class T>
void set_number(const Handle& object, const std::string& name, T value) {
  set_numbers(object, name, store::scalar_of<T>(), {}, &value);
}
/// UTF-8 of variable length, which h5py reads as str.
void set_text(const Handle& object, const std::string& name, const std::string& text);
/// ASCII of fixed length.
void set_fixed_text(const Handle& object, const std::string& name, const std::string& text);
bool has_attribute(const Handle& object, const std::string& name);
Index get_integer(const Handle& object, const std::string& name);
std::string get_text(const Handle& object, const std::string& name);

/// `repeats` runs of `count` rows, which start `stride` rows apart.
struct Rows {
  Index first = 0;
  Index count = 0;
  Index stride = 1;
  Index repeats = 1;
};

/// Rows of the dataset at `source` that appear as as many values of a view.
struct Mapping {
  std::string source;
  Rows from;
  Rows to;
  /// Of the view; all of them if `columns` is 0.
  Index first_column = 0;
  Index columns = 0;
};

/// A virtual dataset over others in the same file. Where nothing is mapped it reads NaN, or 0.
void create_view(const Handle& file, const std::string& path, Scalar scalar, const Shape& shape,
                 const std::vector<Mapping>& mappings);

/// Copies a member of one group, with all below it, into another.
void copy(const Handle& from, const std::string& name, const Handle& to);

std::string library_version();

}  // namespace lissom::store::h5
