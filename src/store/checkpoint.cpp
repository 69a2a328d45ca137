// A checkpoint is one record that lists its cases, and then one record for each of them.

#include "store/checkpoint.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/bytes.hpp"
#include "store/record.hpp"

namespace lissom::store {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view prefix = "case-";
constexpr std::string_view extension = ".checkpoint";

std::optional<std::string> read_record_of(const fs::path& path, Index& offset) {
  try {
    return read_record(File(path, File::Mode::read), offset);
  } catch (const MachineError&) {
    if (fs::exists(path)) throw;
    return std::nullopt;
  }
}

}  // namespace

std::string new_checkpoint_name(Index first_case, Index step) {
  return fmt::format("{}{:06}-step-{:09}-{}{}", prefix, first_case, step, unique_name(), extension);
}

void write_checkpoint(const fs::path& path, const std::vector<SavedCase>& cases) {
  std::vector<std::string> records;
  std::vector<CheckpointEntry> entries;
  Index offset = 0;  // From the end of the list.
  for (const SavedCase& saved : cases) {
    entries.push_back({saved.recorded.summary.number, saved.step, "", offset});
    records.push_back(encode(saved));
    offset += record_head_bytes + std::ssize(records.back());
  }
  const Draft draft(path);
  {
    const File file(draft.path(), File::Mode::create);
    write_record(file, encode(entries));
    for (const std::string& record : records) write_record(file, record);
  }
  draft.publish();
}

std::optional<Index> first_case_of_checkpoint(const fs::path& file) {
  const std::string name = file.filename().string();
  if (!name.starts_with(prefix) || !name.ends_with(extension)) return std::nullopt;
  Index number = 0;
  const auto result = std::from_chars(&name[prefix.size()], name.data() + name.size(), number);
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<std::vector<CheckpointEntry>> list_checkpoint(const fs::path& file) {
  Index end_of_list = 0;
  const auto record = read_record_of(file, end_of_list);
  if (!record) return std::nullopt;
  auto entries = decode<std::vector<CheckpointEntry>>(*record);
  for (CheckpointEntry& entry : entries) {
    entry.file = file.filename().string();
    entry.offset += end_of_list;
  }
  return entries;
}

std::optional<SavedCase> read_checkpoint(const fs::path& folder, const CheckpointEntry& entry) {
  Index offset = entry.offset;
  const auto record = read_record_of(folder / entry.file, offset);
  if (!record) return std::nullopt;
  Decoder decoder(*record);
  SavedCase saved;
  decoder(saved.step, saved.recorded, saved.state);
  if (!decoder.done()) decoder(saved.recorded.last_pieces, saved.shares);
  return saved;
}

}  // namespace lissom::store
