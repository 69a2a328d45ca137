#pragma once

// Finding and choosing a GPU. The CUDA back end, its emulation, or the stand-in of a build without
// CUDA supplies these functions, whichever the program links.

#include <string>
#include <vector>

#include "base/index.hpp"

namespace lissom::gpu {

struct Card {
  std::string name;
  /// Identifies the card on its node, where every rank may see its own as number 0.
  std::string uuid;
  /// 90 for sm_90.
  int capability = 0;
  Index memory_bytes = 0;
};

struct Survey {
  /// The cards visible to this process, by number.
  std::vector<Card> cards;
  /// Why there are none, and what to do about it.
  std::string why_none;
};

Survey survey();

/// Makes the calling thread use a card, and runs a kernel there. Throws a MachineError that gives
/// the card's capability and the built targets if the build has no code for it.
void select(int number);

/// The toolkit and targets of this build, "emulated" or "none".
std::string build_description();

}  // namespace lissom::gpu
