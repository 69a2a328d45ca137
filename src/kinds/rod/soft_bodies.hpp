#pragma once

#include "kinds/rod/case.hpp"

namespace lissom::kinds::rods {

void add_soft_body_parameters(const config::Value& config, RodCase& into);

}  // namespace lissom::kinds::rods
