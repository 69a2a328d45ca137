#pragma once

// A learned constraint in a case of a published file, under constraint/.

#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "base/index.hpp"
#include "solvers/pbf/learned.hpp"
#include "solvers/pbf/rope_constraints.hpp"

namespace lissom {
class Report;
}

namespace lissom::training {

using Constraint = std::variant<pbf::LearnedFluid, pbf::LearnedRope>;

/// `model` is the word of that key.
void report_constraint(const Constraint& constraint, const std::string& model, Report& report);

/// From a training's trajectory.vtkhdf, or from the dataset.h5 of a sweep of them. There it takes
/// the case `number`; or else, among the cases of `model` or of any, the only one, or the only one
/// that was trained with `seed`. Throws an InputError for any other file, for a case that failed,
/// and for a constraint that breaks the rules of its type.
Constraint read_constraint(const std::filesystem::path& file, std::optional<Index> number,
                           const std::optional<std::string>& model, Index seed);

}  // namespace lissom::training
