#include "store/spool.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace lissom::store {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

void finish(SpoolWriter& spool, Index number) {
  SpooledCase finished;
  finished.summary.number = number;
  spool.finish(finished);
}

std::vector<Index> committed(const fs::path& folder) {
  std::vector<Index> numbers;
  SpoolReader(folder).for_each_entry(
      [&](const LedgerEntry& entry) { numbers.push_back(entry.number); });
  return numbers;
}

TEST(Spool, AChainRunsThroughSeveralSpoolsAndPastOtherCases) {
  const test::Scratch scratch;
  SpoolWriter first(scratch.path());
  SpoolWriter second(scratch.path());
  const Place a = first.append({}, {"a"});
  first.append({}, {"another case"});
  first.append(a, {"computed after the checkpoint, and lost"});
  const Place c = second.append(second.append(a, {"b"}), {"c", "d"});

  std::vector<Block> blocks;
  SpoolReader(scratch.path()).for_each_block(c, [&](const Block& block) {
    blocks.push_back(block);
  });
  EXPECT_THAT(blocks, ElementsAre(Block{"a"}, Block{"b"}, Block{"c", "d"}));
}

TEST(Spool, ACaseCountsOnlyOnceItsCommitIsWhole) {
  const test::Scratch scratch;
  const fs::path needless = scratch.write("checkpoint", "");
  SpoolWriter spool(scratch.path());
  finish(spool, 7);
  spool.remove_on_commit({needless});
  EXPECT_THAT(committed(scratch.path()), IsEmpty());
  EXPECT_TRUE(fs::exists(needless));
  spool.commit();
  EXPECT_FALSE(fs::exists(needless));

  const fs::path ledger = list_folder(scratch.path()).front();
  const auto first_commit = fs::file_size(ledger);
  finish(spool, 8);
  spool.commit();
  EXPECT_THAT(committed(scratch.path()), ElementsAre(7, 8));
  for (auto size = fs::file_size(ledger) - 1; size >= first_commit; --size) {
    fs::resize_file(ledger, size);
    ASSERT_THAT(committed(scratch.path()), ElementsAre(7)) << size;
  }
}

TEST(Spool, AnyFlippedBitIsNoticed) {
  const test::Scratch scratch;
  SpoolWriter spool(scratch.path());
  const Place place = spool.append({}, {"frame"});
  const fs::path path = list_folder(scratch.path()).front();
  const std::string sound = read_file(path);
  for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
    std::string damaged = sound;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << (bit % 8)));
    scratch.write(path.filename(), damaged);
    EXPECT_THROW(SpoolReader(scratch.path()).for_each_block(place, [](const Block&) {}),
                 DamagedSpool);
  }
}

}  // namespace
}  // namespace lissom::store
