#pragma once

#include "solvers/rigid/model.hpp"

namespace lissom::rigid {

/// Of a uniform solid about its centre of volume, for each unit of mass [m^2].
Symmetric<double> inertia_of(const geometry::Shape& shape);

}  // namespace lissom::rigid
