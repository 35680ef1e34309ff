#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <filesystem>
#include <random>
#include <sstream>

#include "fake_run.hpp"

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

// Two ranks on each of two nodes, with ten sends each. Each rank has two blocks.
class Reader : public FakeRun {
 protected:
  Reader() {
    for (int rank = 0; rank < 4; rank++) {
      add_rank(10).node = rank / 2;
      ranks.back().main().calls("MPI_Send", FUNCTION_SEND, 1, 10);
      ranks.back().main().region("step", 2);
    }
    write();
    whole = read_file(node_path(1));
  }
  uint64_t sends() const { return model->calls.count ? model->calls.items[0].total.calls : 0; }
  void expect_node_left_out(const std::string &why) {
    ASSERT_TRUE(read());
    EXPECT_EQ(sends(), 20U);
    EXPECT_FALSE(model->run.complete);
    EXPECT_THAT(warnings(),
                AllOf(Contains(HasSubstr("n1.node " + why)), Contains(HasSubstr("ranks 2-3"))));
  }
  std::string whole;
};

TEST_F(Reader, AWholeRunIsCompleteAndHasNoWarning) {
  ASSERT_TRUE(read());
  EXPECT_EQ(sends(), 40U);
  EXPECT_TRUE(model->run.complete);
  EXPECT_EQ(model->run.nodes, 2);
  EXPECT_STREQ(model->run.id, "fake");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Reader, AMissingNodeIsNamedByItsRanks) {
  unlink(node_path(0).c_str());
  ASSERT_TRUE(read());
  EXPECT_EQ(model->run.ranks, 4);
  EXPECT_EQ(model->run.recorded_ranks, 2);
  EXPECT_FALSE(model->run.complete);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("ranks 0-1")));
}

TEST_F(Reader, AForeignFileIsLeftOut) {
  write_file(node_path(1), "#!/bin/sh\necho hello\n");
  expect_node_left_out("was not written by mpitap");
}

TEST_F(Reader, ANewerFileIsRefusedByItsVersion) {
  whole[offsetof(node_header, version)] = FORMAT_VERSION + 1;
  write_file(node_path(1), whole);
  expect_node_left_out("has format version " + std::to_string(FORMAT_VERSION + 1));
}

TEST_F(Reader, AFileThatWasOnlyBegunIsLeftOut) {
  write_file(node_path(1), "");
  expect_node_left_out("is empty");
}

TEST_F(Reader, APipeDoesNotHangIt) {
  unlink(node_path(1).c_str());
  ASSERT_EQ(mkfifo(node_path(1).c_str(), 0600), 0);
  expect_node_left_out("is not a plain file");
}

TEST_F(Reader, ARunWithNothingReadableIsRefused) {
  for (int node : {0, 1}) write_file(node_path(node), "rubbish");
  EXPECT_FALSE(read());
}

TEST_F(Reader, AnyTruncationThatLosesARecordIsReported) {
  size_t last_used = whole.find_last_not_of('\0');
  for (size_t size = 0; size <= last_used; size += size % BLOCK_ALIGNMENT < 500 ? 13 : 499) {
    write_file(node_path(1), whole.substr(0, size));
    ASSERT_TRUE(read());
    ASSERT_FALSE(model->run.complete) << size;
    ASSERT_THAT(warnings(), Contains(HasSubstr("n1.node"))) << size;
    ASSERT_GE(sends(), size >= 3 * BLOCK_ALIGNMENT ? 30U : 20U) << size;
  }
}

TEST_F(Reader, BlocksBeyondALostOneAreStillRead) {
  for (char filler : {'\0', 'x'}) {
    write_file(node_path(1), std::string(whole).replace(2 * BLOCK_ALIGNMENT, BLOCK_ALIGNMENT,
                                                        BLOCK_ALIGNMENT, filler));
    ASSERT_TRUE(read());
    EXPECT_EQ(sends(), 30U);
    EXPECT_FALSE(model->run.complete);
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("n1.node")));
  }
}

TEST_F(Reader, AWriterWithLargerPagesIsRead) {
  whole.insert(BLOCK_ALIGNMENT, 15 * BLOCK_ALIGNMENT, '\0');
  reinterpret_cast<node_header *>(whole.data())->claimed = whole.size();
  write_file(node_path(1), whole);
  ASSERT_TRUE(read());
  EXPECT_EQ(sends(), 40U);
  EXPECT_TRUE(model->run.complete);
}

TEST_F(Reader, RecordsOfALaterReleaseAreSkippedAndNamed) {
  ranks[0].layouts[100] = {16, 24, "weather degrees"};
  for (int type : {100, 999})
    ranks[0].main().records.add<team_record>(static_cast<record_type>(type));
  ranks[0].main().calls("MPI_Send", FUNCTION_SEND, 1, 5);
  analyse();
  EXPECT_EQ(sends(), 45U);
  EXPECT_TRUE(model->run.complete);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("records of kind 999, which mpitap"),
                                      HasSubstr("records of the kind 'weather', which mpitap")));
}

TEST_F(Reader, BlocksOfALaterReleaseAreSkippedAndNamed) {
  block_header later{BLOCK_MAGIC, 7, BLOCK_ALIGNMENT, 0, 0, 0, 0};
  whole.insert(2 * BLOCK_ALIGNMENT, BLOCK_ALIGNMENT, '\0');
  memcpy(&whole[2 * BLOCK_ALIGNMENT], &later, sizeof later);
  write_file(node_path(1), whole);
  ASSERT_TRUE(read());
  EXPECT_EQ(sends(), 40U);
  EXPECT_TRUE(model->run.complete);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("blocks of kind 7")));
}

using OtherRelease = FakeRun;

// A site with one more field, and with counters that differ and are in another order.
struct later_site {
  record_header header;
  uint32_t id;
  uint16_t function;
  uint8_t binding, flags;
  uint64_t later_field, bytes_sent, cache_misses, ticks, calls;
  code_frame frame;
};

TEST_F(OtherRelease, CountersGoByTheirNamesAndAnUnknownOneIsSkippedAndNamed) {
  FakeRank &rank = add_rank(10);
  rank.layouts[RECORD_SITE] = {24, 56, "site bytes_sent cache_misses ticks calls"};
  auto &site = rank.main().records.add<later_site>(RECORD_SITE);
  auto function = static_cast<uint16_t>(rank.function("MPI_Send", FUNCTION_SEND));
  site = {site.header, 0, function, 0, 0, 99, 800, 77, ticks(2), 10, 0x1234};
  const site_profile &row = analyse().sites.items[0];
  EXPECT_EQ(row.total.calls, 10U);
  EXPECT_EQ(row.total.bytes_sent, 800U);
  EXPECT_EQ(row.total.bytes_received, 0U);
  EXPECT_DOUBLE_EQ(row.total.seconds, 2);
  EXPECT_STREQ(row.place->position, "0x1234");
  EXPECT_TRUE(model->run.complete);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("the counter 'cache_misses' of each site, which")));
}

TEST_F(OtherRelease, FewerFieldsThanVersionOneHadAreDamage) {
  add_rank(10).layouts[RECORD_PEER] = {8, 16, "peer ticks"};
  EXPECT_FALSE(analyse().run.complete);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("damaged")));
}

TEST_F(Reader, ARegionThatIsItsOwnParentIsDamage) {
  region_record &looped = ranks[3].main().region("loop", 1);
  looped.parent = looped.id;
  EXPECT_EQ(analyse().regions.count, 1U);
  EXPECT_THAT(warnings(), ElementsAre(AllOf(HasSubstr("damaged"), HasSubstr("rank 3"))));
}

TEST_F(Reader, ARankBeyondTheLimitIsLeftOut) {
  ranks[3].record.rank = MOST_RANKS;
  EXPECT_EQ(analyse().run.recorded_ranks, 3);
  EXPECT_THAT(warnings(), Contains(HasSubstr("no record of 1 of its 2 processes")));
}

TEST_F(Reader, TwoRecordsOfOneRankAreSaidToBeThat) {
  std::filesystem::copy(node_path(1), node_path(2));
  ASSERT_TRUE(read());
  EXPECT_EQ(model->ranks.count, 4U);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("several records of ranks 2-3")));
}

TEST_F(Reader, DamageToOneNodeNeverSpoilsAnother) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; round++) {
    std::string bytes = whole;
    for (int hit = 0; hit < 4; hit++)
      bytes[random() % 5 * BLOCK_ALIGNMENT + random() % 450] = static_cast<char>(random());
    write_file(node_path(1), bytes);
    ASSERT_TRUE(read()) << round;
    ASSERT_DOUBLE_EQ(profile_rank(model, 1)->mpi_seconds, 1) << round;
  }
}

TEST_F(Reader, AViewOutlivesItsFileShrinking) {
  source = run_open(path.c_str());
  node_view *node = run_read_node(source, 1);
  ASSERT_EQ(truncate(node_path(1).c_str(), 0), 0);
  EXPECT_EQ(node->processes.items[1].threads.items[0].sites.items[0]->calls, 10U);
  char buffer[8];
  EXPECT_FALSE(node_read_trace(&node->file, buffer, sizeof buffer, BLOCK_ALIGNMENT));
  EXPECT_TRUE(source->damaged);
  node_close(node);
}

TEST_F(Reader, TheNewestRunIsTheOneThatStartedLastWhateverItsFilesDates) {
  std::string newest = path;
  path = directory + "/mpitap-older";
  std::filesystem::create_directory(path);
  std::filesystem::create_directory(directory + "/mpitap-source-code");
  ranks[0].record.first_anchor.wall_ns -= 1;
  write();
  source = run_open((directory + "/").c_str());
  EXPECT_EQ(source->path, newest);
}

using Life = FakeRun;

int64_t wall_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Makes the record one of this very process.
void adopt(process_record &record) {
  struct stat status {};
  stat("/proc/self/ns/pid", &status);
  record.pid_namespace = status.st_ino;
  record.pid = getpid();
  read_file("/proc/sys/kernel/random/boot_id").copy(record.boot_id, 36);
  std::istringstream fields(read_file("/proc/self/stat"));
  std::string skipped;
  for (int field = 1; field < 22; field++) fields >> skipped;
  fields >> record.pid_started;
}

TEST_F(Life, OnThisMachineTheProcessDecidesAndAReusedPidDoesNotFoolIt) {
  adopt(add_rank(10).kill().record);
  adopt(add_rank(10).kill().record);
  ranks[1].record.pid_started++;
  ranks[1].record.latest[0].wall_ns = wall_now();
  analyse();
  EXPECT_EQ(model->ranks.items[0].state, RANK_RUNNING);
  EXPECT_EQ(model->ranks.items[1].state, RANK_DIED);
}

TEST_F(Life, OnAnotherMachineTheHeartbeatDecidesAndTheReportSaysThatItIsAGuess) {
  add_rank(10).kill().record.latest[0].wall_ns = wall_now() - ticks(40);
  add_rank(10).kill().record.latest[0].wall_ns = wall_now() - ticks(100);
  analyse();
  EXPECT_EQ(model->ranks.items[0].state, RANK_RUNNING);
  EXPECT_EQ(model->ranks.items[1].state, RANK_DIED);
  EXPECT_THAT(warnings(), AllOf(testing::SizeIs(2), testing::Each(HasSubstr("seems to"))));
}

TEST_F(Life, TheCycleCounterIsScaledByItsAnchors) {
  process_record &record = add_rank(30).record;
  record.clock_source = CLOCK_SOURCE_COUNTER;
  record.latest[0].monotonic_ns = record.first_anchor.monotonic_ns + ticks(10);
  EXPECT_DOUBLE_EQ(analyse().run.seconds, 10);
}

TEST_F(Life, AnOpenCallAndItsRegionsEndAtTheLastKnownTime) {
  FakeThread &thread = add_rank(10).kill().main();
  region_record &outer = thread.region("outer", 1), &inner = thread.region("inner", 0, outer.id);
  outer.opened = at(2);
  inner.opened = at(3);
  thread.enter(thread.calls("MPI_Recv", FUNCTION_RECEIVE, 0.5, 2), 6);
  analyse();
  EXPECT_FALSE(model->run.complete);
  EXPECT_DOUBLE_EQ(model->run.seconds, 10);
  EXPECT_DOUBLE_EQ(model->calls.items[0].total.seconds, 4.5);
  EXPECT_DOUBLE_EQ(model->ranks.items[0].mpi_seconds, 4.5);
  EXPECT_DOUBLE_EQ(region("outer").seconds, 9);
  EXPECT_DOUBLE_EQ(region("outer").mpi_seconds, 4);
  EXPECT_DOUBLE_EQ(region("outer/inner").seconds, 7);
}

TEST_F(Life, ACallAfterTheLastHeartbeatMovesTheLastKnownTime) {
  add_rank(10).kill().main().record.left_at = at(10.5);
  EXPECT_DOUBLE_EQ(analyse().run.seconds, 10.5);
}

}  // namespace
