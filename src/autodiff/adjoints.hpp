#pragma once

#include <vector>

#include "autodiff/tracer.hpp"

namespace lissom::autodiff {

/// For each field, what the operation passes to the adjoint of its old value, in terms of the
/// inputs and of seeds: the adjoints of the fields that it writes.
std::vector<Traced> adjoints_of(const Trace& trace);

}  // namespace lissom::autodiff
