#include "base/file.hpp"

#include <gmock/gmock.h>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "support/scratch.hpp"

namespace lissom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Draft, LeavesTheOldFileUntilItIsPublished) {
  const test::Scratch scratch;
  const auto target = scratch.write("table.csv", "old");
  {
    const Draft abandoned(target);
    File(abandoned.path(), File::Mode::create).write("half");
  }
  EXPECT_EQ(read_file(target), "old");
  write_file(target, "new");
  EXPECT_EQ(read_file(target), "new");
  EXPECT_THAT(list_folder(scratch.path()), ElementsAre(target));
}

TEST(File, NamesTheCauseOfAFailedWrite) {
  const auto write = [] { File("/dev/full", File::Mode::append).write("x"); };
  EXPECT_THAT(test::error_of<MachineError>(write), HasSubstr("/dev/full: No space left"));
}

TEST(Hash, GivesThePublishedValuesOfXxh3) {
  const test::Scratch scratch;
  EXPECT_EQ(hash(""), 0x2D06800538D394C2U);
  EXPECT_EQ(hash_file(scratch.write("empty", "")), "99aa06d3014798d86001c324468d497f");
}

TEST(Hash, SeesTheLastByteOfALongFile) {
  const test::Scratch scratch;
  const std::string body(3'000'000, 'x');
  EXPECT_NE(hash_file(scratch.write("a", body + "a")), hash_file(scratch.write("b", body + "b")));
}

TEST(Bytes, RoundTripAndRefuseEveryTruncation) {
  const std::vector<std::string> words{"", "two"};
  const std::string bytes = encode(words);
  EXPECT_EQ(decode<std::vector<std::string>>(bytes), words);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(decode<std::vector<std::string>>(bytes.substr(0, size)), MachineError);
  }
}

}  // namespace
}  // namespace lissom
