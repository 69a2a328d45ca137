#pragma once

#include "kinds/strand/case.hpp"

namespace lissom::kinds::strands {

/// Gives a fitted helix its sections, natural shape and loads.
strand::Design design_of(const DrawnStrand& drawn, const strand::Helix& helix,
                         const strand::World& world);

}  // namespace lissom::kinds::strands
