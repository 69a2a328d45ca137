#pragma once

// Where data lives and loops run. A solver is written once, as a template on its space.

namespace lissom {

struct Host {
  int threads = 1;
};

/// The card that the calling thread chose with gpu::select().
struct Device {};

/// Page-locked host memory, which a card reads and writes at full speed. No loop runs here.
struct Pinned {};

}  // namespace lissom
