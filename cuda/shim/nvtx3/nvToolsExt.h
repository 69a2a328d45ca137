#pragma once

// NOLINTBEGIN: these names are NVIDIA's.
int nvtxRangePushA(const char* name);
int nvtxRangePop();
// NOLINTEND
