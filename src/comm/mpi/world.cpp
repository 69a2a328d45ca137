// MPI's default error handler ends the job, so no call's result is checked.

#include "comm/mpi/world.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace lissom::mpi {
namespace {

int to_int(Index count) {
  if (count > INT_MAX)
    throw MachineError(fmt::format("{} items are too many for one MPI message", count));
  return static_cast<int>(count);
}

/// The caller frees it.
MPI_Datatype item_type(Index bytes) {
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(to_int(bytes), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  return item;
}

/// The groups that split() makes are left for MPI_Finalize to free: freeing is collective, and a
/// destructor may run on one rank alone.
class Ranks final : public Communicator {
 public:
  explicit Ranks(MPI_Comm handle) : handle_(handle) {
    MPI_Comm_rank(handle_, &rank_);
    MPI_Comm_size(handle_, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void all_gather(std::byte* data, Index item_bytes, std::span<const Index> offsets) override {
    std::vector<int> starts(size_);
    std::vector<int> counts(size_);
    for (int r = 0; r < size_; ++r) {
      starts[r] = to_int(offsets[r]);
      counts[r] = to_int(offsets[r + 1]) - starts[r];
    }
    MPI_Datatype item = item_type(item_bytes);
    MPI_Allgatherv(MPI_IN_PLACE, 0, item, data, counts.data(), starts.data(), item, handle_);
    MPI_Type_free(&item);
  }

  void exchange(const std::byte* out, std::span<const Index> sent, std::byte* in,
                std::span<const Index> received, Index item_bytes) override {
    constexpr int tag = 1;  // try_receive() takes those of tag 0.
    MPI_Datatype item = item_type(item_bytes);
    std::vector<MPI_Request> requests;
    for (int r = 0; r < size_; ++r) {
      if (const int count = to_int(received[r + 1] - received[r]); count > 0) {
        MPI_Irecv(in + received[r] * item_bytes, count, item, r, tag, handle_,
                  &requests.emplace_back());
      }
    }
    for (int r = 0; r < size_; ++r) {
      if (const int count = to_int(sent[r + 1] - sent[r]); count > 0) {
        MPI_Isend(out + sent[r] * item_bytes, count, item, r, tag, handle_,
                  &requests.emplace_back());
      }
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    MPI_Type_free(&item);
  }

  unsigned bitwise_or(unsigned flags) override {
    MPI_Allreduce(MPI_IN_PLACE, &flags, 1, MPI_UNSIGNED, MPI_BOR, handle_);
    return flags;
  }

  std::unique_ptr<Communicator> split(int group) override {
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(handle_, group, rank_, &part);
    return std::make_unique<Ranks>(part);
  }

  void send(int receiver, const std::string& bytes) override {
    MPI_Send(bytes.data(), to_int(std::ssize(bytes)), MPI_BYTE, receiver, 0, handle_);
  }

  std::optional<Message> try_receive() override {
    int arrived = 0;
    MPI_Status status;
    // A probe that finds nothing moves the network on, which the next one may profit from.
    for (int attempt = 0; attempt < 2 && arrived == 0; ++attempt) {
      MPI_Iprobe(MPI_ANY_SOURCE, 0, handle_, &arrived, &status);
    }
    if (arrived == 0) return std::nullopt;
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    Message message{.sender = status.MPI_SOURCE, .bytes = std::string(count, '\0')};
    MPI_Recv(message.bytes.data(), count, MPI_BYTE, message.sender, 0, handle_, MPI_STATUS_IGNORE);
    return message;
  }

  bool allows_threads() const override {
    int level = 0;
    MPI_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
  }

  std::optional<int> mpi_handle() const override { return MPI_Comm_c2f(handle_); }

 private:
  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

int slurm_tasks() {
  return static_cast<int>(parse_real(environment("SLURM_STEP_NUM_TASKS").value_or("")).value_or(1));
}

bool under_launcher() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PALS_RANKID"}) {
    if (environment(name)) return true;
  }
  return slurm_tasks() > 1;
}

}  // namespace

World::World() : started_(under_launcher()), ranks_(lone_rank()) {
  if (!started_) return;
  const bool threads = environment("LISSOM_MPI_THREADS") != "off";
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &level);
  ranks_ = std::make_unique<Ranks>(MPI_COMM_WORLD);
  if (ranks_->size() == 1 && slurm_tasks() > 1 && !environment("OMPI_COMM_WORLD_SIZE")) {
    MPI_Finalize();
    throw MachineError(fmt::format(
        "srun started {} tasks, but MPI does not join them; try srun --mpi=pmix", slurm_tasks()));
  }
}

World::~World() {
  if (started_) MPI_Finalize();
}

void World::abort(int exit_code) {
  MPI_Abort(MPI_COMM_WORLD, exit_code);
  std::_Exit(exit_code);
}

std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string_view whole = text.data();
  return std::string(whole.substr(0, whole.find_first_of(",\n")));
}

}  // namespace lissom::mpi
