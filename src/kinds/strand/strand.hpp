#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

Kind strand_kind();

}  // namespace lissom::kinds
