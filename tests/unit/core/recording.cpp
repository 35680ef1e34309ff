#include "tests/unit/core/recording.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

void Recording::SetUp() {
  std::string name = testing::TempDir() + "core-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
}

void Recording::TearDown() { std::filesystem::remove_all(folder_); }

std::string Recording::RunAndDie(const std::function<void()> &scenario) {
  fflush(nullptr);
  pid_t child = fork();
  if (child == 0) {
    std::filesystem::current_path(folder_);
    dup2(open("stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO);
    scenario();
    _exit(testing::Test::HasFailure());
  }
  int status = -1;
  waitpid(child, &status, 0);
  std::stringstream said;
  said << std::ifstream(folder_ / "stderr").rdbuf();
  EXPECT_EQ(status, 0) << said.str();
  return said.str();
}

std::string Recording::Record(const std::function<void()> &scenario) {
  std::string said = RunAndDie([&] {
    drive_start(0, 1);
    scenario();
    drive_finish();
  });
  Read();
  return said;
}

void Recording::Read(const std::string &run) {
  std::filesystem::path path = folder_ / run / "host.node";
  size_t size = std::filesystem::file_size(path);
  words_.assign(size / 8, 0);
  records_.clear();
  trace_.clear();
  char *bytes = reinterpret_cast<char *>(words_.data());
  std::ifstream(path).read(bytes, static_cast<std::streamsize>(size));
  for (size_t at = BLOCK_ALIGNMENT; at < size;) {
    const auto *block = reinterpret_cast<const block_header *>(bytes + at);
    const char *next = bytes + at + sizeof *block, *end = next + block->used;
    at += block->magic == BLOCK_MAGIC ? block->size : uint32_t{BLOCK_ALIGNMENT};
    if (block->kind == BLOCK_TRACE) trace_.append(next, end);
    while (block->kind == BLOCK_RECORDS && next < end) {
      records_.push_back({block->thread, reinterpret_cast<const record_header *>(next)});
      next += records_.back().header->size;
    }
  }
}

uint64_t Recording::Calls() const {
  uint64_t calls = 0;
  for (const auto *site : All<site_record>(RECORD_SITE)) calls += site->calls;
  return calls;
}

std::vector<std::string> Recording::Notes() const {
  std::vector<std::string> notes;
  for (const auto *note : All<note_record>(RECORD_NOTE)) notes.emplace_back(note->text);
  return notes;
}

std::map<std::string, uint64_t> Recording::RegionCalls() const {
  auto names = All<name_record>(RECORD_NAME);
  std::map<std::pair<uint32_t, uint32_t>, std::string> paths;
  std::map<std::string, uint64_t> calls;
  for (const auto &[thread, header] : records_) {
    const auto *region = reinterpret_cast<const region_record *>(header);
    if (header->type != RECORD_REGION || region->id == 0) continue;
    const name_record *name = names.at(region->name);
    std::string path = region->parent ? paths.at({thread, region->parent}) + "/" : "";
    path += std::string(name->text) + (name->flags & NAME_UNCONFIRMED ? "?" : "");
    calls[paths[{thread, region->id}] = path] += region->calls;
  }
  return calls;
}
