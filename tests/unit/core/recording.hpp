// Runs a scenario in a process of its own, since the core has one life a process, and reads back
// what it left in the node file with nothing but the format's header.
#ifndef MPITAP_TESTS_CORE_RECORDING_HPP
#define MPITAP_TESTS_CORE_RECORDING_HPP

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

extern "C" {
#include "core/api/mpitap.h"
#include "core/api/pcontrol.h"
#include "core/base/format.h"
#include "tests/unit/core/driver.h"
}

class Recording : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Runs `scenario` in a child that then ends at once, as if it were killed. Returns its stderr.
  std::string RunAndDie(const std::function<void()> &scenario);

  // The same between a start and a finish, and then reads the run.
  std::string Record(const std::function<void()> &scenario);

  void Read(const std::string &run = "mpitap-unit");

  template <typename Record>
  std::vector<const Record *> All(record_type type) const {
    std::vector<const Record *> found;
    for (const auto &each : records_) {
      if (each.header->type == type) found.push_back(reinterpret_cast<const Record *>(each.header));
    }
    return found;
  }

  const process_record &Process() const { return *All<process_record>(RECORD_PROCESS).at(0); }
  uint64_t Calls() const;
  std::vector<std::string> Notes() const;

  // Calls by "outer/inner" over all threads. A name that was never confirmed ends with '?'.
  std::map<std::string, uint64_t> RegionCalls() const;

  std::filesystem::path folder_;
  std::string trace_;  // all threads' bytes

 private:
  struct Owned {
    uint32_t thread;
    const record_header *header;
  };
  std::vector<uint64_t> words_;
  std::vector<Owned> records_;
};

#endif
