#pragma once

#include "job/kind.hpp"

namespace lissom::kinds {

/// `kind: pbd_rope`.
Kind pbd_rope_kind();

}  // namespace lissom::kinds
