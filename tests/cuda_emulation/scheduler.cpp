// A fiber runs GPU threads one after another, and is set aside only when its thread must wait. So
// a kernel without barriers or shuffles is a plain loop, and the others get a fiber per thread.

#include "cuda_emulation/scheduler.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

// NOLINTNEXTLINE(misc-use-internal-linkage): cuda/exec/launch.cuh declares it.
alignas(16) unsigned char lissom_shared_memory[lissom::shim::most_shared_bytes];

namespace lissom::emulation {
namespace {

namespace context = boost::context;

constexpr unsigned warp_size = 32;
constexpr std::size_t stack_bytes = std::size_t{256} * 1024;

enum class Wait : unsigned char { nothing, shuffle, barrier, for_ever };

struct Worker {
  context::fiber fiber;
  context::fiber scheduler;
  Wait wait = Wait::nothing;
  unsigned thread = 0;
};

class Scheduler {
 public:
  std::string run(const cudaLaunchConfig_t& config, bool reverse,
                  const std::function<void()>& thread) {
    body_ = &thread;
    reverse_ = reverse;
    shared_bytes_ = config.dynamicSmemBytes;
    blockDim = config.blockDim;
    fault_.clear();
    for (unsigned block = 0; block < config.gridDim.x && fault_.empty(); ++block) {
      blockIdx.x = in_order(block, config.gridDim.x);
      std::memset(lissom_shared_memory, poison, shared_bytes_);
      run_block();
    }
    return fault_;
  }

  void barrier() { suspend(Wait::barrier); }

  std::uint64_t shuffle(unsigned mask, std::uint64_t bits, unsigned from_lane) {
    if (mask != 0xffffffff) fail("only shuffles of a whole warp are emulated");
    offered_[threadIdx.x % warp_size] = bits;
    suspend(Wait::shuffle);
    return exchanged_[from_lane];
  }

  void check_access(const void* data, std::int64_t index, std::int64_t size,
                    std::int64_t item_bytes) {
    if (running_ == nullptr) throw std::logic_error("host code indexed a device span");
    if (index < 0 || index >= size) {
      fail("index " + std::to_string(index) + " is outside a span of " + std::to_string(size));
    }
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(data) -
                                  reinterpret_cast<std::uintptr_t>(lissom_shared_memory);
    if (offset < shim::most_shared_bytes && offset + (index + 1) * item_bytes > shared_bytes_) {
      fail("access beyond the launch's " + std::to_string(shared_bytes_) + " shared bytes");
    }
  }

 private:
  /// The threads of a warp that have started and not ended.
  using Warp = std::vector<Worker*>;

  unsigned in_order(unsigned i, unsigned count) const { return reverse_ ? count - 1 - i : i; }

  void run_block() {
    std::vector<Warp> warps((blockDim.x + warp_size - 1) / warp_size);
    for (unsigned w = 0; w < warps.size(); ++w) {
      start(warps[w], in_order(w, warps.size()) * warp_size);
      finish_shuffles(warps[w]);
    }
    const auto waits = [](const Warp& warp) { return !warp.empty(); };
    while (fault_.empty() && std::ranges::any_of(warps, waits)) {
      for (Warp& warp : warps) {
        release(warp);
        finish_shuffles(warp);
      }
    }
  }

  void start(Warp& warp, unsigned first_thread) {
    first_thread_ = first_thread;
    lanes_ = std::min(warp_size, blockDim.x - first_thread);
    started_ = 0;
    while (started_ < lanes_ && fault_.empty()) {
      Worker* worker = hire();
      if (resume(*worker)) warp.push_back(worker);
    }
  }

  void release(Warp& warp) {
    Warp waiting;
    for (Worker* worker : warp) {
      if (fault_.empty() && resume(*worker)) waiting.push_back(worker);
    }
    warp = std::move(waiting);
  }

  void finish_shuffles(Warp& warp) {
    const auto shuffles = [](const Worker* worker) { return worker->wait == Wait::shuffle; };
    while (fault_.empty() && std::ranges::any_of(warp, shuffles)) {
      if (std::ranges::count_if(warp, shuffles) < warp_size) {
        fault_ = "only part of a warp reached a shuffle in block " + std::to_string(blockIdx.x);
        return;
      }
      exchanged_ = offered_;
      release(warp);
    }
  }

  /// Returns whether the worker stopped in the middle of a thread.
  bool resume(Worker& worker) {
    running_ = &worker;
    threadIdx.x = worker.thread;
    worker.fiber = std::move(worker.fiber).resume();
    running_ = nullptr;
    if (worker.wait == Wait::nothing) idle_.push_back(&worker);
    return worker.wait != Wait::nothing;
  }

  void suspend(Wait wait) {
    Worker& worker = *running_;
    worker.wait = wait;
    worker.scheduler = std::move(worker.scheduler).resume();
  }

  /// Does not return. The block's fibers are abandoned, as sanitizers cannot follow their
  /// unwinding.
  void fail(const std::string& fault) {
    fault_ = fault + " in block " + std::to_string(blockIdx.x) + ", thread " +
             std::to_string(threadIdx.x);
    suspend(Wait::for_ever);
  }

  Worker* hire() {
    if (!idle_.empty()) {
      Worker* worker = idle_.back();
      idle_.pop_back();
      return worker;
    }
    Worker& worker = workers_.emplace_back();
    const auto work = [this, &worker](context::fiber&& scheduler) -> context::fiber {
      worker.scheduler = std::move(scheduler);
      while (true) {
        while (started_ < lanes_) {
          threadIdx.x = worker.thread = first_thread_ + in_order(started_++, lanes_);
          (*body_)();
        }
        suspend(Wait::nothing);
      }
    };
    worker.fiber = {std::allocator_arg, context::protected_fixedsize_stack(stack_bytes), work};
    return &worker;
  }

  std::deque<Worker> workers_;
  std::vector<Worker*> idle_;
  Worker* running_ = nullptr;

  // The launch.
  const std::function<void()>* body_ = nullptr;
  bool reverse_ = false;
  std::size_t shared_bytes_ = 0;
  std::string fault_;

  // The warp that is running.
  unsigned first_thread_ = 0;
  unsigned lanes_ = 0;
  unsigned started_ = 0;
  std::array<std::uint64_t, warp_size> offered_{};
  std::array<std::uint64_t, warp_size> exchanged_{};
};

/// Never destroyed, since its fibers never end.
Scheduler& scheduler() {
  static auto* const instance = new Scheduler;
  return *instance;
}

}  // namespace

std::string run_grid(const cudaLaunchConfig_t& config, bool reverse,
                     const std::function<void()>& thread) {
  return scheduler().run(config, reverse, thread);
}

}  // namespace lissom::emulation

namespace lissom::shim {

void check_access(const void* data, std::int64_t index, std::int64_t size,
                  std::int64_t item_bytes) {
  emulation::scheduler().check_access(data, index, size, item_bytes);
}

std::uint64_t shuffle(unsigned mask, std::uint64_t bits, unsigned from_lane) {
  return emulation::scheduler().shuffle(mask, bits, from_lane);
}

}  // namespace lissom::shim

void __syncthreads() { lissom::emulation::scheduler().barrier(); }  // NOLINT: NVIDIA's name.
