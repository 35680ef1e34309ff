// Writes runs whose every time is known exactly. A tick is a nanosecond.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <map>
#include <string>
#include <vector>

extern "C" {
#include "cli/analyse/profile.h"
}

inline uint64_t ticks(double seconds) { return std::llround(seconds * 1e9); }

// The reading of the clock that many seconds after the window opened.
inline uint64_t at(double seconds) { return ticks(1000 + seconds); }

// Records never move, so a test may change one through its reference until the run is written.
class Records {
 public:
  template <typename Record>
  Record &add(record_type type, size_t tail_at = sizeof(Record), const std::string &tail = "") {
    size_t size = (std::max(sizeof(Record), tail_at + tail.size() + !tail.empty()) + 7) / 8 * 8;
    char *bytes = reinterpret_cast<char *>(records_.emplace_back(size / 8).data());
    tail.copy(bytes + tail_at, tail.size());
    auto &record = *reinterpret_cast<Record *>(bytes);
    record.header = {type, static_cast<uint32_t>(size)};
    return record;
  }
  uint32_t next_id(record_type type) { return counts_[type]++; }
  // `layouts` follow the first record.
  std::string block(uint32_t process, uint32_t thread, const Records *layouts = nullptr) const;

 private:
  std::deque<std::vector<uint64_t>> records_;
  std::map<record_type, uint32_t> counts_;
};

class FakeRank;

class FakeThread {
 public:
  explicit FakeThread(FakeRank &owner);
  site_record &calls(const std::string &function, function_kind kind, double seconds,
                     uint64_t count = 1, const std::vector<code_frame> &frames = {0x1000});
  region_record &region(const std::string &name, double seconds, uint32_t parent = 0,
                        uint32_t name_flags = 0);
  size_record &sizes(const std::string &function, uint32_t size_class, uint64_t count,
                     double seconds);
  peer_record &peer(int rank, double seconds);
  void team(const std::vector<rank_run> &members, double seconds);
  // Leaves the thread inside a call that it entered at that time.
  void enter(const site_record &site, double seconds);

  Records records;
  thread_record &record;

 private:
  FakeRank &owner_;
};

// A rank that ran for `seconds` and finished.
class FakeRank {
 public:
  FakeRank(int rank, int world_size, double seconds, const std::string &program);
  FakeRank &text(text_key key, const std::string &text);
  // Makes it one that was killed long ago, at the end of its seconds.
  FakeRank &kill();
  FakeThread &main() { return threads.front(); }
  FakeThread &add_thread() { return threads.emplace_back(*this); }
  uint32_t function(const std::string &name, function_kind kind);
  uint32_t group(const std::vector<rank_run> &members);
  // Blocked in a receive from another rank.
  FakeRank &waits(int peer, double seconds);

  Records records;
  process_record &record;
  std::deque<FakeThread> threads;
  int node = 0;
  std::map<uint16_t, record_layout> layouts;  // at first, those of this release

 private:
  std::map<std::string, uint32_t> functions_;
};

// A fixture with an empty run in a directory of its own.
class FakeRun : public testing::Test {
 protected:
  FakeRun();
  ~FakeRun() override;
  // Adds the next rank. The world has as many as are added, unless `world_size` is set.
  FakeRank &add_rank(double seconds, const std::string &program = "/bin/model");
  void write();
  std::string node_path(int node = 0) const;

  // These replace the last model. `read` gives null if the run is refused.
  const profile *read();
  const profile &analyse();
  std::vector<std::string> warnings() const;
  std::vector<std::string> finding_kinds() const;
  const region_profile &region(const std::string &wanted) const;

  std::string directory, path;
  std::deque<FakeRank> ranks;
  int world_size = 0;
  profile_options options{};
  run *source = nullptr;
  profile *model = nullptr;
};

std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &bytes);

// The text of a result that the caller must free.
std::string take(char *text);
