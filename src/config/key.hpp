#pragma once

// The one declaration of a key. Checking, defaults, `lissom keys` and the key reference all come
// from it:
//
//   real("radius", "m", "Radius of the ring.").above(0).or_default("1")

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "config/node.hpp"

namespace lissom::config {

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;

  bool contains(double value) const {
    return (excludes_low ? value > low : value >= low) && value <= high;
  }
};

struct Key {
  enum class Type : unsigned char {
    real,
    integer,
    flag,
    choice,
    text,
    file,
    /// Any number of values like `children[0]`.
    list,
    /// `length` values like `children[0]`.
    tuple,
    /// The members in `children`.
    map,
    /// Members that the user names, each like `children[0]`.
    named,
    /// Members that are named by dotted paths into a config. Their reader checks them.
    paths,
    /// Checked by its reader.
    any,
  };

  Type type = Type::any;
  std::string name;
  std::string unit;
  std::string about;
  Range range;
  /// The values of a choice, or words such as "auto" that may stand for a number.
  std::vector<std::string> words;
  std::vector<Key> children;
  std::size_t length = 0;
  /// Whether a tuple may lack its last item, and whether one number may stand for it.
  bool may_be_short = false;
  bool may_be_number = false;
  /// Null where there is none. A key with no default is required, unless it is optional or a map.
  Node fallback;
  bool is_optional = false;
  /// Of a map's alternatives only one may be set, and setting it drops an inherited other.
  bool is_alternative = false;

  Key above(double low) const;
  Key at_least(double low) const;
  Key at_most(double high) const;
  Key or_word(const std::string& word) const;
  Key or_number() const;
  Key or_default(const std::string& yaml) const;
  Key optional() const;
  Key alternative() const;

  /// What is allowed: "a number > 0", "one of direct, auto".
  std::string expectation() const;
  /// The key of a member or an item. Refuses an unknown one, naming the nearest that is valid.
  const Key& child(std::string_view child_name, const Location& where, std::string_view path) const;
};

using Keys = std::vector<Key>;

Key real(std::string name, std::string unit, std::string about);
Key integer(std::string name, std::string about);
Key vector3(std::string name, std::string unit, std::string about);
/// Of two or three numbers.
Key vector(std::string name, std::string unit, std::string about);
Key flag(std::string name, std::string about);
Key choice(std::string name, std::vector<std::string> words, std::string about);
Key text(std::string name, std::string about);
Key file(std::string name, std::string about);
Key paths(std::string name, std::string about);
Key any(std::string name, std::string about);
Key map(std::string name, std::string about, Keys members);
/// These two take their name, unit and description from `item`.
Key list_of(Key item);
Key named(Key item);

}  // namespace lissom::config
