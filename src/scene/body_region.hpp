#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/element_mesh.hpp"
#include "scene/dimensions.hpp"

namespace lissom::scene {

/// An optional list of maps, each with the keys of a region and then `own`.
config::Key regions_key(std::string name, std::string about, const config::Keys& own);

/// The part of a body at rest that meets every condition of a key.
class BodyRegion {
 public:
  /// The mesh must outlive it.
  BodyRegion(const config::Value& key, const geometry::ElementMesh& mesh, Dimensions& dimensions);

  /// In rising order. Both refuse a region that has none.
  std::vector<Index> nodes() const;
  std::vector<Index> elements() const;

 private:
  static constexpr double far = std::numeric_limits<double>::infinity();

  bool contains(const Vec3<double>& point) const;
  bool has_tag(Index element) const { return !tag_ || mesh_.tags[element] == *tag_; }
  [[noreturn]] void refuse(std::string_view missing) const;

  config::Value key_;
  const geometry::ElementMesh& mesh_;
  Vec3<double> low_{-far, -far, -far};
  Vec3<double> high_{far, far, far};
  Vec3<double> center_;
  double radius_ = far;
  std::optional<Index> tag_;
  /// [m] So that rounding does not put a node on the border outside.
  double slack_ = 0;
};

/// How far a node may lie from where it was meant to be [m]. Files often hold single precision.
double rounding_of(const geometry::ElementMesh& mesh);

}  // namespace lissom::scene
