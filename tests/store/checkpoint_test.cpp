#include "store/checkpoint.hpp"

#include <gmock/gmock.h>

#include "base/bytes.hpp"
#include "store/record.hpp"
#include "support/scratch.hpp"

namespace lissom::store {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Case 7 with one array and one set, as version 0.1.0 stores it, spelled out number by number.
std::string case_without_pieces() {
  const Index none = 0;
  const Index one = 1;
  Encoder bytes;
  bytes(Index{7}, false, std::string(), Index{3}, Index{3}, none, none, none, std::string("build"),
        std::string("cpu"));
  bytes(one, std::string("time"), std::string("s"), std::uint8_t{1}, one, Index{3});
  bytes(one, std::string("dots"), std::string("vertex"), one, std::string("position"), false);
  bytes(true, std::uint64_t{0xabc}, Index{64});
  return bytes.take();
}

void expect_that_case(const SpooledCase& spooled) {
  EXPECT_EQ(spooled.summary.number, 7);
  EXPECT_EQ(spooled.summary.device, "cpu");
  EXPECT_THAT(spooled.arrays.at(0).shape, ElementsAre(3));
  EXPECT_THAT(spooled.sets.at(0).points, ElementsAre("position"));
  EXPECT_TRUE(spooled.compress);
  EXPECT_EQ(spooled.last_block.offset, 64);
  EXPECT_THAT(spooled.last_pieces, IsEmpty());
}

TEST(StoredFormat, AFinishedCaseMayEndBeforeItsPieces) {
  const test::Scratch scratch;
  write_record(File(scratch.path() / "0000000000000abc.spool", File::Mode::create),
               case_without_pieces());
  expect_that_case(SpoolReader(scratch.path()).read_case({.spool = 0xabc, .offset = 0}));
}

TEST(StoredFormat, ACheckpointMayEndBeforeItsShares) {
  const test::Scratch scratch;
  const auto path = scratch.path() / "case-000007-step-000000020-0.checkpoint";
  {
    const File file(path, File::Mode::create);
    Encoder list;
    list(Index{1}, Index{7}, Index{20}, std::string(), Index{0});
    write_record(file, list.take());
    Encoder state;
    state(Index{1}, std::string("values"), std::string("bytes"));
    write_record(file, encode(Index{20}) + case_without_pieces() + state.take());
  }
  const auto entries = list_checkpoint(path).value_or(std::vector<CheckpointEntry>{});
  const SavedCase saved = read_checkpoint(scratch.path(), entries.at(0)).value_or(SavedCase{});
  EXPECT_EQ(saved.step, 20);
  expect_that_case(saved.recorded);
  EXPECT_EQ(saved.state.at(0).bytes, "bytes");
  EXPECT_THAT(saved.shares, IsEmpty());
}

TEST(ShareFiles, AnyNumberOfRanksReadsEveryItemOnceAndEvenly) {
  const test::Scratch scratch;
  const auto checkpoint = scratch.path() / "a.checkpoint";
  // Ten items fill a record, so shares begin and end inside records and files.
  constexpr Index item = 100'003;
  std::vector<SavedShare> saved;
  std::string all;
  int rank = 0;
  for (const int items : {25, 0, 1, 20}) {
    std::string bytes;
    for (int i = 0; i < items; ++i) bytes.append(item, static_cast<char>(30 * rank + i));
    ShareWriter file(checkpoint, rank++);
    saved.push_back(file.write({"first", 1, items > 0 ? "x" : ""}));
    saved.push_back(file.write({"second", item, bytes}));
    all += bytes;
  }
  for (const int ranks : {1, 2, 3, 7, 50}) {
    std::string first;
    std::string second;
    for (int r = 0; r < ranks; ++r) {
      const auto shares =
          read_shares(checkpoint, saved, r, ranks).value_or(std::vector<StateShare>{});
      first += shares.at(0).bytes;
      second += shares.at(1).bytes;
      EXPECT_THAT(std::ssize(shares[1].bytes) / item, testing::AnyOf(46 / ranks, 46 / ranks + 1));
    }
    EXPECT_EQ(first, "xxx");
    EXPECT_TRUE(second == all) << ranks;
  }
}

}  // namespace
}  // namespace lissom::store
