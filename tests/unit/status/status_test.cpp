// The status of runs that real jobs cannot be made to leave: exact moments, many ranks, damage.
#include <algorithm>
#include <numeric>
#include <random>

#include "tests/unit/profile/fake_run.hpp"

extern "C" {
#include "cli/formats/status.h"
#include "cli/support/text.h"
}

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

namespace {

constexpr uint64_t WORLD = 0x44;

class Status : public FakeRun {
 protected:
  ~Status() override { status_destroy(status); }

  // Ranks of one communicator that were killed after `seconds`, outside MPI so far.
  void start(int count, double seconds = 100) {
    ranks.clear();
    worlds.clear();
    for (int rank = 0; rank < count; rank++) join(count, seconds);
  }

  FakeRank &join(int count, double seconds) {
    FakeRank &rank = add_rank(seconds).kill();
    rank.main().record.rank_stand_ins = {-101, -102, -103, -104};
    uint32_t group = rank.group({{0, 1, count}});
    auto &world = rank.records.add<communicator_record>(RECORD_COMMUNICATOR);
    world = {world.header, 0, COMMUNICATOR_PLAIN, WORLD, 0xabc, group, NO_ID, NO_ID, 0, 0};
    worlds.push_back(&world);
    return rank;
  }

  void call(int rank, const char *name, function_kind kind, int flags, double since,
            code_frame frame = 0x1000) {
    FakeThread &thread = ranks[rank].main();
    site_record &site = thread.calls(name, kind, 0, 1, {frame});
    site.flags = flags;
    thread.enter(site, since);
    thread.record.handle = WORLD;
  }

  void message(int rank, const char *name, function_kind kind, int peer, double since) {
    call(rank, name, kind, SITE_HAS_HANDLE | SITE_HAS_PEER | SITE_HAS_TAG, since);
    ranks[rank].main().record.peer = peer;
  }

  void receive(int rank, int peer, double since = 10) {
    message(rank, "MPI_Recv", FUNCTION_RECEIVE, peer, since);
  }
  void send(int rank, int peer, double since = 10) {
    message(rank, "MPI_Send", FUNCTION_SEND, peer, since);
  }

  void barrier(int rank) {
    auto &function = ranks[rank].records.add<function_record>(
        RECORD_FUNCTION, offsetof(function_record, name), "MPI_Barrier");
    function.id = 1;
    function.kind = FUNCTION_COLLECTIVE;
    function.operation = OPERATION_BARRIER;
    FakeThread &thread = ranks[rank].main();
    site_record &site = thread.calls("unused", FUNCTION_OTHER, 0);
    site.function = function.id;
    site.flags = SITE_HAS_HANDLE;
    thread.enter(site, 10);
    thread.record.handle = WORLD;
    worlds[rank]->collectives++;
  }

  void request(int rank, request_kind kind, int peer, bool awaited) {
    auto &entry = ranks[rank].records.add<request_record>(RECORD_REQUEST);
    entry = {entry.header, kind, awaited, 0, peer, 0, 0, NO_ID, 0, 0};
    if (kind == REQUEST_SEND) ranks[rank].main().peer(peer, 0).messages_sent = 1;
  }

  void look() {
    write();
    status_destroy(status);
    run_close(source);
    source = run_open(path.c_str());
    status = status_build(source, nullptr);
    ASSERT_NE(status, nullptr);
  }

  std::vector<int> deadlock() {
    look();
    return {status->deadlock.items, status->deadlock.items + status->deadlock.count};
  }

  std::string text(status_length length = STATUS_BRIEF) {
    look();
    text_builder page;
    print_status(text_begin(&page), status, length);
    return take(text_end(&page));
  }

  std::vector<communicator_record *> worlds;
  job_status *status = nullptr;
};

long line_count(const std::string &text) { return std::count(text.begin(), text.end(), '\n'); }

TEST_F(Status, ACycleIsGivenInItsOrderWithoutThoseBehindIt) {
  start(4);
  receive(0, 1);
  receive(1, 3);
  receive(3, 2);
  receive(2, 1);
  EXPECT_THAT(deadlock(), ElementsAre(1, 3, 2));
  EXPECT_THAT(status->diagnoses.items[0].text, HasSubstr("Stuck as well: rank 0"));
}

TEST_F(Status, OneProgramStartedTwiceIsTwoComponentsWhoseRanksHaveTheirPlaces) {
  start(6);
  for (int rank = 0; rank < 6; rank++) ranks[rank].record.appnum = rank >= 2;
  for (int rank : {0, 1, 4, 5}) receive(rank, 3);
  receive(3, 0);
  std::string shown = text(STATUS_WHOLE);
  for (const char *part :
       {"  ranks 0-1 (model#1): ", "  rank 5 (model#2 3): ", "  rank 2 (model#2 0): ",
        "from rank 3 (model#2 1), ", "(ranks 0-5: model#1, model#2)"})
    EXPECT_THAT(shown, HasSubstr(part));
  EXPECT_THAT(
      status->diagnoses.items[0].text,
      testing::AllOf(HasSubstr("rank 0 (model#1 0) waited"), HasSubstr("for rank 3 (model#2 1);"),
                     HasSubstr("as well: ranks 1,4-5 (model#1 1, model#2 2-3).")));
}

TEST_F(Status, CallsThatHadOnlyJustBegunAreNoDeadlock) {
  start(2);
  receive(0, 1, 99.99);
  receive(1, 0, 99.99);
  EXPECT_THAT(deadlock(), IsEmpty());
}

TEST_F(Status, WaitsFromFlushesAtDifferentTimesAreNoDeadlock) {
  join(2, 30);
  join(2, 60);
  send(0, 1, 20);
  send(1, 0, 50);
  EXPECT_THAT(deadlock(), IsEmpty());
  ranks[1].main().record.entered_at = at(25);
  EXPECT_THAT(deadlock(), ElementsAre(0, 1));
}

TEST_F(Status, ARankLastFlushedBeforeACollectiveBeganIsNotSaidToHaveMissedIt) {
  join(3, 100);
  join(3, 5).record.flags = PROCESS_BUFFERED;
  join(3, 50).record.flags = PROCESS_BUFFERED;
  barrier(0);
  EXPECT_THAT(text(), HasSubstr("which rank 2 had"));
}

TEST_F(Status, AMessageThatIsBeingTransferredIsNoDeadlock) {
  start(2);
  send(0, 1);
  receive(1, 0);
  EXPECT_THAT(deadlock(), IsEmpty());

  start(2);
  receive(0, 1);
  receive(1, 0);
  request(1, REQUEST_SEND, 0, false);
  EXPECT_THAT(deadlock(), IsEmpty());
}

TEST_F(Status, ARankWithoutARecordMayStillSend) {
  join(3, 100);
  join(3, 100);
  world_size = 3;
  receive(0, -101);
  receive(1, 0);
  EXPECT_THAT(deadlock(), IsEmpty());
  EXPECT_THAT(text(), HasSubstr("rank 2: no record"));
}

TEST_F(Status, ARankThatLostRecordsIsNamedAndNotDiagnosed) {
  start(2);
  send(0, 1);
  send(1, 0);
  ranks[1].record.losses = LOST_FILE_SPACE;
  EXPECT_THAT(deadlock(), IsEmpty());
  EXPECT_THAT(text(), HasSubstr("the record of rank 1 is partial"));
}

TEST_F(Status, ARankThatDiedLongBeforeItsWaiterIsTheCauseButOneKilledWithItIsNot) {
  join(2, 100);
  join(2, 40);
  receive(0, 1);
  EXPECT_THAT(text(), HasSubstr("for rank 1, which has died"));
  start(2);
  receive(0, 1);
  EXPECT_THAT(text(), Not(HasSubstr("has died")));
}

TEST_F(Status, RanksOnOtherNodesHaveEndedWithTheirLauncherButRanWhenItWasSignalled) {
  start(2);
  look();
  auto running = [&](bool before_signal) {
    status_options how{before_signal, nullptr, nullptr};
    status_destroy(status);
    status = status_build(source, &how);
    return status->in_state[RANK_RUNNING];
  };
  source->frozen_ns = static_cast<int64_t>((status->ranks.items[0].known_at + 0.5) * 1e9);
  EXPECT_EQ(running(false), 2U);
  EXPECT_NEAR(status->nodes.items[0].data_age, 0.5, 1e-3);
  source->launcher_ended = true;
  EXPECT_EQ(running(false), 0U);
  EXPECT_EQ(running(true), 2U);
}

TEST_F(Status, AWaitForAFinishedRankIsNamed) {
  start(2);
  receive(0, 1);
  ranks[1].record.state = PROCESS_FINISHED;
  EXPECT_THAT(text(), HasSubstr("for rank 1, which has finished"));
}

TEST_F(Status, ManyRanksFitAScreenWithTheOddOneOut) {
  start(600);
  for (int rank = 0; rank < 600; rank++) {
    ranks[rank].node = rank / 10;
    if (rank != 511) barrier(rank);
  }
  std::string page = text();
  EXPECT_LE(line_count(page), 24);
  EXPECT_THAT(page, HasSubstr("ranks 0-510,512-599: "));
  EXPECT_THAT(page, HasSubstr("\n  rank 511: "));
  EXPECT_THAT(text(STATUS_WHOLE), HasSubstr("(ranks 590-599)"));
}

TEST_F(Status, OfManyPlacesTheLargestAndTheSmallestShow) {
  start(101);
  for (int rank = 0; rank <= 100; rank++)
    call(rank, "MPI_File_read", FUNCTION_IO, 0, 10, 0x1000 + rank / 2);
  EXPECT_LE(line_count(text()), 24);
  EXPECT_THAT(text(), HasSubstr("39 more places"));
  EXPECT_THAT(text(), HasSubstr("rank 100: "));
  EXPECT_GT(line_count(text(STATUS_WHOLE)), 51);
}

TEST_F(Status, ADamagedNodeIsNamedAndTheOthersAreShown) {
  start(2);
  ranks[1].node = 1;
  receive(0, 1);
  write_file(node_path(2), "not a run");
  EXPECT_THAT(text(), HasSubstr("n2.node was not written by mpitap"));
  EXPECT_EQ(status->ranks.count, 2U);
}

// What a rank of a random job waits for: all of these ranks, or any one.
struct Wait {
  bool any;
  std::vector<int> ranks;
};

// Plays the job out: a rank that can go on may do all that the others need.
std::vector<bool> play(const std::vector<Wait> &waits) {
  std::vector<bool> free(waits.size());
  for (size_t round = 0; round < waits.size(); round++) {
    for (size_t rank = 0; rank < waits.size(); rank++) {
      const std::vector<int> &needed = waits[rank].ranks;
      size_t met =
          std::count_if(needed.begin(), needed.end(), [&](int other) { return free[other]; });
      free[rank] = met == needed.size() || (waits[rank].any && met > 0);
    }
  }
  return free;
}

TEST_F(Status, InRandomJobsThereIsADeadlockExactlyWhenSomeRankCanNeverGoOn) {
  enum { BUSY, RECEIVE, ALL, ANY, BARRIER, KINDS };
  std::mt19937 random(5);
  int deadlocks = 0, trials = 400;
  for (int trial = 0; trial < trials; trial++) {
    int count = 3 + static_cast<int>(random() % 4);
    start(count);
    std::vector<int> kinds(count), peers(count);
    for (int &kind : kinds) kind = static_cast<int>(random() % KINDS);
    std::iota(peers.begin(), peers.end(), 0);
    std::vector<Wait> waits(count);
    for (int rank = 0; rank < count; rank++) {
      std::shuffle(peers.begin(), peers.end(), random);
      if (kinds[rank] == RECEIVE) {
        receive(rank, peers[0]);
        waits[rank] = {false, {peers[0]}};
      } else if (kinds[rank] == BARRIER) {
        barrier(rank);
        std::copy_if(peers.begin(), peers.end(), std::back_inserter(waits[rank].ranks),
                     [&](int other) { return kinds[other] != BARRIER; });
      } else if (kinds[rank] != BUSY) {
        bool any = kinds[rank] == ANY;
        call(rank, "MPI_Wait", any ? FUNCTION_WAIT_ANY : FUNCTION_WAIT_ALL, 0, 10);
        for (int i = 0; i < 2; i++) request(rank, REQUEST_RECEIVE, peers[i], true);
        waits[rank] = {any, {peers[0], peers[1]}};
        if (any) continue;
        // A third message has come, which the record of its request does not show.
        request(rank, REQUEST_RECEIVE, peers[2], true);
        ranks[peers[2]].main().peer(rank, 0).messages_sent = 1;
      }
    }
    std::vector<bool> free = play(waits);
    std::vector<int> cycle = deadlock();
    ASSERT_EQ(cycle.empty(), std::count(free.begin(), free.end(), false) == 0) << text();
    for (size_t i = 0; i < cycle.size(); i++) {
      EXPECT_FALSE(free[cycle[i]]);
      EXPECT_THAT(waits[cycle[i]].ranks, testing::Contains(cycle[(i + 1) % cycle.size()]));
    }
    deadlocks += !cycle.empty();
  }
  EXPECT_GT(deadlocks, trials / 10);
  EXPECT_LT(deadlocks, trials - trials / 10);
}

}  // namespace
