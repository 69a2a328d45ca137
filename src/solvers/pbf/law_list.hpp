#pragma once

#include "solvers/pbf/laws.hpp"

/// Applies a macro to every law and precision, for explicit instantiation.
#define LISSOM_PBF_LAWS(APPLY)     \
  LISSOM_PBF_LAWS_IN(APPLY, float) \
  LISSOM_PBF_LAWS_IN(APPLY, double)

#define LISSOM_PBF_LAWS_IN(APPLY, Real) \
  APPLY(Measure, Real)                  \
  APPLY(Multiplier, Real)               \
  APPLY(Correction, Real)               \
  APPLY(Smoothing, Real)                \
  APPLY(Curl, Real)                     \
  APPLY(Confinement, Real)
