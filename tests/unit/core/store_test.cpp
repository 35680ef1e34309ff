#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "tests/unit/core/recording.hpp"

namespace {
std::function<void(int)> before_next_write;
}

// Stands in for libc's, so that something can happen in the middle of a flush.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset) {
  if (gettid() == getpid() && before_next_write) std::exchange(before_next_write, {})(descriptor);
  return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

// Two tests call exit from a signal handler, as programs do, and exit itself frees memory.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char *__tsan_default_suppressions() { return "signal:AHandlerThatExits"; }

namespace {

using testing::HasSubstr;
using Store = Recording;

void Send(int times) {
  for (int call = 0; call < times; call++) drive_send(0, 1, 8);
}

TEST_F(Store, AnInstantRecordSurvivesASuddenEndWithItsOpenCall) {
  RunAndDie([] {
    drive_start(3, 1);
    Send(10);
    drive_call_that_hangs(5, 77);
  });
  Read();
  const thread_record *thread = All<thread_record>(RECORD_THREAD).at(0);
  EXPECT_EQ(Process().rank, 3);
  EXPECT_EQ(Process().state, PROCESS_RUNNING);
  EXPECT_EQ(Calls(), 11U);
  EXPECT_GE(thread->entered_at, thread->left_at);
  EXPECT_EQ(thread->peer, 5);
  EXPECT_EQ(thread->tag, 77);
}

TEST_F(Store, ABufferedRecordHoldsWhatCameBeforeTheLastFlush) {
  RunAndDie([] {
    mpitap_set("write", "buffered");
    drive_start(0, 1);
    Send(10);
    pcontrol(2, nullptr, 0, nullptr);
    Send(5);
  });
  Read();
  EXPECT_EQ(Calls(), 10U);
}

TEST_F(Store, WhatWasRecordedBeforeTheFileExistedMovesIntoIt) {
  RunAndDie([] {
    mpitap_start("early");
    Send(2);
    drive_start(0, 1);
    Send(3);
  });
  Read();
  EXPECT_EQ(Calls(), 5U);
  EXPECT_EQ(RegionCalls().at("early"), 1U);
}

TEST_F(Store, RanksShareAFileButALaterLaunchWithTheSameIdDoesNot) {
  for (int rank = 0; rank < 3; rank++) RunAndDie([rank] { drive_start(rank, 1); });
  RunAndDie([] { drive_start(0, 2); });
  Read();
  EXPECT_EQ(All<process_record>(RECORD_PROCESS).size(), 3U);
  Read("mpitap-unit.2");
  EXPECT_EQ(All<process_record>(RECORD_PROCESS).size(), 1U);
}

TEST_F(Store, SizesFallInPowersOfTwo) {
  Record([] {
    for (uint64_t bytes : {0ULL, 1ULL, 2ULL, 3ULL, 4ULL, 5ULL, 1ULL << 33}) drive_send(0, 1, bytes);
  });
  std::map<uint32_t, uint64_t> found, expected{{0, 1}, {1, 1}, {2, 1}, {3, 2}, {4, 1}, {34, 1}};
  for (const auto *size : All<size_record>(RECORD_SIZE)) found[size->size_class] = size->calls;
  EXPECT_EQ(found, expected);
}

TEST_F(Store, SitesAndPeersThatShareACacheSlotStayApart) {
  Record([] {
    for (int call = 0; call < 6000; call++) drive_send(call % 2000, call % 1000, 1);
  });
  ASSERT_EQ(All<site_record>(RECORD_SITE).size(), 2000U);
  ASSERT_EQ(All<peer_record>(RECORD_PEER).size(), 1000U);
  for (const auto *site : All<site_record>(RECORD_SITE)) ASSERT_EQ(site->calls, 3U);
  for (const auto *peer : All<peer_record>(RECORD_PEER)) ASSERT_EQ(peer->messages_sent, 6U);
}

TEST_F(Store, AFileSizeLimitGivesOneWarningAndLeavesTheProfileWhole) {
  std::string said = Record([] {
    rlimit limit{};
    limit.rlim_cur = limit.rlim_max = std::filesystem::file_size("mpitap-unit/host.node");
    setrlimit(RLIMIT_FSIZE, &limit);
    drive_trace(1 << 30);
    errno = EDOM;
    Send(1000);
    EXPECT_EQ(errno, EDOM);
  });
  EXPECT_THAT(said, HasSubstr("File too large"));
  EXPECT_EQ(std::count(said.begin(), said.end(), '\n'), 1);
  EXPECT_EQ(Process().losses, LOST_FILE_SPACE);
  EXPECT_EQ(Calls(), 1000U);
}

TEST_F(Store, TheChildOfAForkLeavesTheRecordAlone) {
  Record([] {
    Send(1);
    if (fork() == 0) {
      Send(5);
      mpitap_start("child");
      _exit(0);
    }
    wait(nullptr);
  });
  EXPECT_EQ(Calls(), 1U);
  EXPECT_TRUE(RegionCalls().empty());
}

TEST_F(Store, ShortLivedThreadsShareOneRecord) {
  Record([] {
    for (int life = 0; life < 200; life++) std::thread(Send, 2).join();
  });
  EXPECT_EQ(Calls(), 400U);
  EXPECT_EQ(All<thread_record>(RECORD_THREAD).size(), 2U);
}

TEST_F(Store, AProgramMayChooseTheClockUntilItHasTimedSomething) {
  std::string said = RunAndDie([] {
    EXPECT_EQ(mpitap_set("clock", "counter"), 0);
    EXPECT_EQ(mpitap_set("clock", "system"), 0);
    mpitap_start("work");
    EXPECT_EQ(mpitap_set("clock", "counter"), 1);
    drive_start(0, 1);
  });
  Read();
  EXPECT_THAT(said, HasSubstr("timing has started"));
  EXPECT_EQ(Process().clock_source, CLOCK_SOURCE_SYSTEM);
  EXPECT_NEAR(Process().first_anchor.ticks, Process().first_anchor.monotonic_ns, 1e8);
}

class WriteModes : public Recording, public testing::WithParamInterface<const char *> {};

TEST_P(WriteModes, ThreadsCountExactlyWhileTheyTraceAndFlushesRun) {
  RunAndDie([] {
    mpitap_set("write", GetParam());
    mpitap_set("flush", "0.01");
    drive_start(0, 1);
    drive_trace(1 << 30);
    auto work = [] {
      for (int step = 0; step < 10000; step++) {
        mpitap_start("step");
        drive_send(step % 50, step % 7, 8);
        mpitap_stop("step");
        if (step % 5000 == 0) pcontrol(2, nullptr, 0, nullptr);
      }
    };
    std::thread threads[] = {std::thread(work), std::thread(work), std::thread(work),
                             std::thread(work)};
    for (auto &thread : threads) thread.join();
    drive_finish();
  });
  Read();
  EXPECT_EQ(Calls(), 40000U);
  EXPECT_EQ(RegionCalls().at("step"), 40000U);
  EXPECT_GE(trace_.size(), 40000U * (3 + 4 + 3));
}

TEST_P(WriteModes, AProgramMayCloseAllDescriptorsAndUseTheirNumbers) {
  RunAndDie([] {
    mpitap_set("write", GetParam());
    drive_start(0, 1);
    drive_trace(1 << 30);
    Send(10);
    for (int descriptor = 3; descriptor < 1000; descriptor++) close(descriptor);
    int own = open("own", O_RDWR | O_CREAT, 0600);
    for (int descriptor = own + 1; descriptor < 1000; descriptor++) dup2(own, descriptor);
    Send(100000);
    drive_finish();
    for (int descriptor = own; descriptor < 1000; descriptor++) EXPECT_EQ(close(descriptor), 0);
  });
  Read();
  EXPECT_EQ(std::filesystem::file_size(folder_ / "own"), 0U);
  EXPECT_EQ(Process().state, PROCESS_FINISHED);
  EXPECT_EQ(Process().losses, 0U);
  EXPECT_EQ(Calls(), 100010U);
  EXPECT_GE(trace_.size(), 100010U * 4);
}

TEST_F(Store, ADescriptorThatIsClosedDuringAFlushLosesNothing) {
  RunAndDie([] {
    mpitap_set("write", "buffered");
    drive_start(0, 1);
    Send(10);
    before_next_write = close;
    drive_finish();
  });
  Read();
  EXPECT_EQ(Process().state, PROCESS_FINISHED);
  EXPECT_EQ(Calls(), 10U);
}

TEST_F(Store, AHandlerThatExitsDuringAFlushLeavesAWholeRecord) {
  RunAndDie([] {
    alarm(30);
    mpitap_set("write", "buffered");
    drive_start(0, 1);
    Send(10);
    signal(SIGTERM, [](int) { exit(0); });  // NOLINT(bugprone-signal-handler): programs do
    before_next_write = [](int) { raise(SIGTERM); };
    pcontrol(2, nullptr, 0, nullptr);
    ADD_FAILURE() << "the flush wrote nothing";
  });
  Read();
  EXPECT_EQ(Process().state, PROCESS_EXITED);
  EXPECT_EQ(Calls(), 10U);
}

TEST_F(Store, AHandlerThatExitsWhileABlockIsAddedLeavesAWholeRecord) {
  RunAndDie([] {
    alarm(30);
    mpitap_set("write", "buffered");
    drive_start(0, 1);
    drive_trace(1 << 30);
    signal(SIGTERM, [](int) { exit(0); });  // NOLINT(bugprone-signal-handler): programs do
    before_next_write = [](int) { raise(SIGTERM); };
    Send(1);
    ADD_FAILURE() << "the trace took no block";
  });
  Read();
  EXPECT_EQ(Process().state, PROCESS_EXITED);
  EXPECT_EQ(Calls(), 1U);
}

INSTANTIATE_TEST_SUITE_P(Store, WriteModes, testing::Values("instant", "buffered"));

TEST_F(Store, ATraceStopsAtItsBudgetAndTheProfileGoesOn) {
  Record([] {
    drive_trace(128 << 10);
    Send(100000);
  });
  EXPECT_LE(trace_.size(), 128U << 10);
  EXPECT_GT(trace_.size(), 60U << 10);
  EXPECT_EQ(Process().losses, LOST_TRACE_END);
  EXPECT_NE(Process().trace_stopped_at, 0U);
  EXPECT_EQ(Calls(), 100000U);
}

TEST_F(Store, FailedPollsAtSeveralSitesTakeNoMoreTraceAsTheyGoOn) {
  Record([] {
    drive_trace(1 << 30);
    for (int poll = 0; poll < 30000; poll++) drive_failed_poll(poll % 3 * 4);
  });
  EXPECT_LT(trace_.size(), 300U);
  EXPECT_EQ(Calls(), 30000U);
}

}  // namespace
