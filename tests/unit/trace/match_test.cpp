// Each message has a size of its own, on both sides, so a wrong pair shows.
#include <list>
#include <random>

#include "fake_trace.hpp"

extern "C" {
#include "cli/trace/match.h"
#include "cli/trace/match_state.h"
}

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using Matching = FakeTrace;

TEST_F(Matching, ReceivesTakeTheirTurnsInTheOrderOfPosting) {
  start(2, 10);
  for (int size = 1; size <= 3; size++) on(0).send(1, 5, size).call("MPI_Send", size, size);
  Request any = on(1).irecv(0.1, RANK_ANY, TAG_ANY), exact = on(1).irecv(0.2, 0, 5);
  on(1).receive(0, 5, 3).call("MPI_Recv", 4, 5);
  on(1)
      .received(exact, 0, 5, 2)
      .call("MPI_Wait", 6, 7)
      .received(any, 0, 5, 1)
      .call("MPI_Wait", 8, 9);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 1, 1, 1}, Pair{0, 2, 1, 2}, Pair{0, 3, 1, 3}));
}

TEST_F(Matching, ACancelledSendTakesNoTurnThoughItsEndComesLate) {
  start(2, 10);
  on(1).receive(0, 0, 2).call("MPI_Recv", 0.5, 4);
  Request cancelled = on(0).isend(1, 1, 0, 1);
  on(0).done(cancelled, OUTCOME_CANCEL_ASKED).call("MPI_Cancel", 2, 2);
  on(0)
      .send(1, 0, 2)
      .call("MPI_Send", 3, 3)
      .done(cancelled, OUTCOME_CANCELLED)
      .call("MPI_Wait", 9, 9);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 2, 1, 2}));
  EXPECT_EQ(counts.cancelled, 1U);
  EXPECT_EQ(counts.unmatched_sends, 0U);
}

TEST_F(Matching, ARequestThatIsFreedAfterACancelEndsThePairingOfItsChannel) {
  start(2, 10);
  for (int size = 1; size <= 3; size++) on(0).send(1, size == 3, size).call("MPI_Send", size, size);
  on(1).receive(0, 0, 1).call("MPI_Recv", 1, 1.5);
  Request doubtful = on(1).irecv(1.6, 0);
  on(1).done(doubtful, OUTCOME_CANCEL_ASKED).call("MPI_Cancel", 1.7, 1.7);
  on(1).done(doubtful, OUTCOME_ABANDONED).call("MPI_Request_free", 1.8, 1.8);
  on(1).receive(0, 0, 2).call("MPI_Recv", 4, 5).receive(0, 1, 3).call("MPI_Recv", 6, 7);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 1, 1, 1}, Pair{0, 3, 1, 3}));
  EXPECT_EQ(counts.unmatched[UNMATCHED_ORDER_UNKNOWN], 2U);
}

TEST_F(Matching, AWildcardThatNeverEndsLeavesOnlyOtherTagsCertain) {
  start(2, 10);
  for (int size = 1; size <= 3; size++) on(0).send(1, size == 3, size).call("MPI_Send", size, size);
  on(1).irecv(0.5, RANK_ANY, 0);
  on(1).receive(0, 0, 2).call("MPI_Recv", 4, 5).receive(0, 1, 3).call("MPI_Recv", 6, 7);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 3, 1, 3}));
  EXPECT_EQ(std::pair(counts.unmatched_sends, counts.unmatched_receives), std::pair(2UL, 1UL));
}

TEST_F(Matching, ASendThatIsNeverWaitedForIsStillPaired) {
  start(2, 10);
  on(0).isend(1, 1, 0, 1);
  on(1).receive(0, 0, 1).call("MPI_Recv", 2, 3);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 1, 1, 1}));
}

TEST_F(Matching, ThreadsThatOverlapInAChannelAreCountedAndTheRestPaired) {
  start(2, 20);
  on(0, 0).send(1, 0, 1).call("MPI_Send", 1, 2).send(1, 0, 3).call("MPI_Send", 3, 6);
  on(0, 1).send(1, 1, 9).call("MPI_Send", 1.5, 2.5).send(1, 0, 2).call("MPI_Send", 4, 5);
  on(0, 1).send(1, 0, 4).call("MPI_Send", 7, 8);
  for (int size = 1; size <= 4; size++)
    on(1).receive(0, 0, size).call("MPI_Recv", 2 * size - 1.5, 2 * size);
  on(1).receive(0, 1, 9).call("MPI_Recv", 15, 16);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 1, 1, 1}, Pair{0, 4, 1, 4}, Pair{0, 9, 1, 9}));
  EXPECT_EQ(counts.unmatched[UNMATCHED_ORDER_UNKNOWN], 4U);
}

TEST_F(Matching, AWildcardPostedDuringAnotherThreadsReceiveMayHaveComeFirst) {
  start(2, 20);
  on(0).send(1, 0, 1).call("MPI_Send", 5, 5).send(1, 0, 2).call("MPI_Send", 6, 6);
  on(1, 0).receive(0, 0, 2).call("MPI_Recv", 1, 7);
  Request any = on(1, 1).irecv(2, RANK_ANY);
  on(1, 0).received(any, 0, 0, 1).call("MPI_Wait", 15, 16);
  EXPECT_THAT(match(), IsEmpty());
  EXPECT_EQ(counts.unmatched[UNMATCHED_ORDER_UNKNOWN], 4U);
}

TEST_F(Matching, WhatHasNoPartnerIsCountedByItsCause) {
  start(3, 10);
  ranks[2].record.flags = 0;
  add_communicator(0, {0, 1});
  on(0).send(2).call("MPI_Send", 1, 1).send(RANK_UNKNOWN).call("MPI_Send", 2, 2);
  on(0).send(1, 0, 8, 1).call("MPI_Send", 3, 3).send(1, 7).call("MPI_Send", 4, 4);
  on(0).send(1, 8).call("MPI_Send", 5, 5);
  on(1).receive(0, 0, 8, 1).call("MPI_Recv", 3, 4).skipped(true, 0, 7, 1).instant(TRACE_QUIET, 6);
  EXPECT_THAT(match(), IsEmpty());
  EXPECT_THAT(counts.unmatched, ElementsAre(2, 1, 1, 0, 2, 0));
}

TEST_F(Matching, SendsThatEndAfterTheReceiversPauseAreAllPaired) {
  enum { MANY = 2000 };
  start(2, 10);
  std::vector<Request> requests(MANY);
  for (int size = 0; size < MANY; size++) requests[size] = on(0).isend(1 + size * 1e-3, 1, 0, size);
  for (Request request : requests) on(0).done(request);
  on(0).call("MPI_Waitall", 6, 9);
  on(1).instant(TRACE_PAUSE, 0.5).instant(TRACE_RESUME, 5);
  for (int size = 0; size < MANY; size++) on(1).receive(0, 0, size).call("MPI_Recv", 7, 7);
  EXPECT_EQ(match().size(), MANY);
}

TEST_F(Matching, TurnsStayRightAfterALongTimeWithOneRankOff) {
  enum { MANY = 5000 };
  start(2, 10);
  on(1).instant(TRACE_PAUSE, 0.5);
  for (int step = 0; step < MANY; step++) {
    on(0).send(1, 0, 1).call("MPI_Send", 1 + step * 1e-3, 1 + step * 1e-3);
    on(0).collective(OPERATION_BARRIER, step).call("MPI_Barrier", 1 + step * 1e-3, 1 + step * 1e-3);
  }
  on(0)
      .send(1, 0, 2)
      .call("MPI_Send", 8, 8)
      .collective(OPERATION_BARRIER, MANY)
      .call("MPI_Barrier", 9, 9);
  on(1).instant(TRACE_RESUME, 7).skipped(true, 0, 0, MANY).instant(TRACE_QUIET, 7);
  on(1)
      .receive(0, 0, 2)
      .call("MPI_Recv", 7, 8)
      .collective(OPERATION_BARRIER, MANY)
      .call("MPI_Barrier", 9, 9);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 2, 1, 2}));
  EXPECT_EQ(counts.unmatched[UNMATCHED_RECORDING_OFF], MANY);
  EXPECT_EQ(std::pair(counts.collective_calls, counts.unmatched_collective_calls),
            std::pair(2UL, uint64_t{MANY}));
}

// A small MPI, which delivers by the standard's rules while ranks act at random.
// Rank 0 sends two messages with tag 7, and one with tag 8. Rank 1 is killed.
class KilledWithThreads : public FakeTrace {
 protected:
  KilledWithThreads() {
    start(2, 10);
    ranks[1].kill();
    for (int size = 1; size <= 3; size++)
      on(0).send(1, size < 3 ? 7 : 8, size).call("MPI_Send", 3, 3);
  }
  void receive_the_last_two(double since) {
    on(1).receive(0, 7, 2).call("MPI_Recv", since, 5).receive(0, 8, 3).call("MPI_Recv", 6, 6);
  }
  void stay_in_receive(int tag) {
    auto &site = const_cast<site_record &>(on(1, 1).site("MPI_Recv"));
    site.flags = SITE_HAS_TAG;
    on(1, 1).thread().enter(site, 2);
    on(1, 1).thread().record.tag = tag;
    on(1, 1).thread().record.rank_stand_ins.any_tag = -5;
  }
};

TEST_F(KilledWithThreads, AReceiveThatNeverReturnedMayHaveTakenTheFirstMessageOfItsTag) {
  stay_in_receive(7);
  receive_the_last_two(4);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 3, 1, 3}));
  EXPECT_EQ(counts.unmatched[UNMATCHED_ORDER_UNKNOWN], 2U);
}

TEST_F(KilledWithThreads, ItMayHaveDoneSoEvenIfItWasEnteredLater) {
  stay_in_receive(-5);
  receive_the_last_two(1);
  EXPECT_THAT(match(), IsEmpty());
}

TEST_F(KilledWithThreads, SoMayAReceiveWhoseEventNeverReachedTheFile) {
  on(1, 1).site("MPI_Recv");
  on(1, 1).thread().record.left_at = at(3.5);
  receive_the_last_two(4);
  EXPECT_THAT(match(), IsEmpty());
}

TEST_F(KilledWithThreads, SoMayACallThatWasEnteredWhileRecordingWasOff) {
  on(1, 1).thread().record.entered_at = at(2);
  receive_the_last_two(4);
  EXPECT_THAT(match(), IsEmpty());
}

TEST_F(KilledWithThreads, WhatWasReceivedBeforeIsStillPaired) {
  on(1).receive(0, 7, 1).call("MPI_Recv", 1, 1.5);
  stay_in_receive(7);
  EXPECT_THAT(match(), ElementsAre(Pair{0, 1, 1, 1}));
}

TEST_F(Matching, TagsThatWereUsedWhileRecordingWasOffAreForgotten) {
  enum { BATCHES = 20, TAGS = 5000 };
  start(2, 100);
  for (int tag = 0; tag < BATCHES * TAGS; tag++) {
    for (int rank = 0; rank < 2; rank++) {
      on(rank).skipped(rank, 1 - rank, tag, 1);
      if ((tag + 1) % TAGS == 0) on(rank).instant(TRACE_QUIET, 1e-4 * tag);
    }
  }
  write_traces();
  source = run_open(path.c_str());
  timeline *line = timeline_open(source);
  matcher *matching = matcher_start(line, nullptr, {});
  merge *stream = merge_start(line, nullptr, nullptr);
  size_t most_channels = 0;
  while (const trace_event *event = merge_next(stream)) {
    matcher_feed(matching, event, nullptr);
    most_channels = std::max(most_channels, matching->channel_count);
  }
  EXPECT_THAT(most_channels, testing::AllOf(testing::Ge(TAGS), testing::Le(3 * TAGS)));
  matcher_end(matching, nullptr);
  merge_end(stream);
  timeline_close(line);
}

class RandomTraffic : public FakeTrace, public testing::WithParamInterface<int> {
 protected:
  enum { RANKS = 4, COMMUNICATORS = 2, TAGS = 2, STEPS = 4000 };

  struct Operation {
    bool is_send;
    int rank, communicator, peer, tag;
    Request request{};
    uint64_t size = 0;  // of a receive, once it has its message
    bool traced = false, counted = false, cancelled = false, settled = false;
    int source = 0, real_tag = 0;
  };

  int below(int limit) { return static_cast<int>(random() % limit); }

  static bool fits(const Operation &send, const Operation &receive) {
    return send.peer == receive.rank && send.communicator == receive.communicator &&
           (receive.peer == RANK_ANY || receive.peer == send.rank) &&
           (receive.tag == TAG_ANY || receive.tag == send.tag);
  }

  void deliver(Operation &added) {
    for (Operation *other : unsettled) {
      if (other->settled || other->is_send == added.is_send) continue;
      Operation &send = added.is_send ? added : *other, &receive = added.is_send ? *other : added;
      if (!fits(send, receive)) continue;
      send.settled = receive.settled = true;
      receive.size = send.size;
      receive.source = send.rank;
      receive.real_tag = send.tag;
      unsettled.remove(other);
      return;
    }
    unsettled.push_back(&added);
  }

  void end_call(Tracer &tracer, int rank, const char *function) {
    if (recording[rank])
      tracer.call(function, now, now + 1e-6);
    else
      tracer.instant(TRACE_QUIET, now);
  }

  void begin_operation(int rank, Tracer &tracer) {
    bool is_send = below(2);
    Operation &made = operations.emplace_back(
        Operation{is_send, rank, below(COMMUNICATORS), below(RANKS), below(TAGS)});
    made.traced = made.counted = recording[rank];
    if (is_send) made.size = operations.size();
    if (!is_send && below(3) == 0) made.peer = RANK_ANY;
    if (!is_send && below(3) == 0) made.tag = TAG_ANY;
    deliver(made);
    if (!made.settled || below(2)) {
      tracer.detail(is_send ? TRACE_ISEND : TRACE_POST, made.peer, made.tag, made.size,
                    made.communicator);
      made.request = tracer.last_request();
      pending[rank].push_back(&made);
      return end_call(tracer, rank, is_send ? "MPI_Isend" : "MPI_Irecv");
    }
    int peer = is_send ? made.peer : made.source, tag = is_send ? made.tag : made.real_tag;
    if (made.traced)
      tracer.detail(is_send ? TRACE_SEND : TRACE_RECEIVE, peer, tag, made.size, made.communicator);
    else
      tracer.skipped(!is_send, peer, tag, 1, made.communicator);
    end_call(tracer, rank, is_send ? "MPI_Send" : "MPI_Recv");
  }

  // Waits for a request that has its partner, and now and then cancels one that has none.
  void end_operation(int rank, Tracer &tracer, bool must) {
    if (pending[rank].empty()) return;
    auto chosen = pending[rank].begin() + below(static_cast<int>(pending[rank].size()));
    Operation &ended = **chosen;
    if (!ended.settled) {
      if (!must && below(8)) return;
      ended.settled = ended.cancelled = true;
      unsettled.remove(&ended);
      return end_call(tracer.done(ended.request, OUTCOME_CANCEL_ASKED), rank, "MPI_Cancel");
    }
    pending[rank].erase(chosen);
    if (ended.is_send || ended.cancelled)
      tracer.done(ended.request, ended.cancelled ? OUTCOME_CANCELLED : OUTCOME_COMPLETED);
    else
      tracer.received(ended.request, ended.source, ended.real_tag, ended.size, ended.communicator);
    if (!ended.is_send) ended.traced &= ended.counted = recording[rank];
    end_call(tracer, rank, "MPI_Wait");
  }

  void play(bool switching, int threads) {
    start(RANKS, 1);
    add_communicator(2, {3, 2, 1, 0});
    for (int step = 0; step < STEPS; step++, now += 1e-5) {
      int rank = below(RANKS);
      on(rank).block_size = 300;
      Tracer &tracer = on(rank, below(threads));
      if (switching && below(recording[rank] ? 60 : 20) == 0)
        tracer.instant((recording[rank] ^= true) ? TRACE_RESUME : TRACE_PAUSE, now);
      else if (below(5) < 2)
        begin_operation(rank, tracer);
      else
        end_operation(rank, tracer, false);
    }
    for (int rank = 0; rank < RANKS; rank++) {
      for (; !pending[rank].empty(); now += 1e-5) end_operation(rank, on(rank), true);
    }
  }

  void expect_exactly_the_traced_pairs() {
    std::set<Pair> expected;
    uint64_t traced_ends = 0;
    for (const Operation &operation : operations) {
      if (operation.cancelled) continue;
      traced_ends += operation.counted;
      if (!operation.is_send && operation.traced && operations[operation.size - 1].traced)
        expected.emplace(operation.source, operation.size, operation.rank, operation.size);
    }
    ASSERT_GT(expected.size(), 100U);
    EXPECT_EQ(match(), expected);
    EXPECT_EQ(counts.unmatched_sends + counts.unmatched_receives,
              traced_ends - 2 * expected.size());
    EXPECT_EQ(analyse().trace.matching.messages, expected.size());
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  std::deque<Operation> operations;
  std::list<Operation *> unsettled;
  std::vector<Operation *> pending[RANKS];
  bool recording[RANKS] = {true, true, true, true};
  double now = 1e-3;
};

TEST_P(RandomTraffic, IsMatchedExactly) {
  play(false, 1);
  expect_exactly_the_traced_pairs();
}

TEST_P(RandomTraffic, IsMatchedExactlyWhileRanksSwitchRecording) {
  play(true, 1);
  expect_exactly_the_traced_pairs();
}

TEST_P(RandomTraffic, IsMatchedExactlyWhenThreadsEndEachOthersRequests) {
  play(true, 3);
  expect_exactly_the_traced_pairs();
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomTraffic, testing::Range(1, 13));

}  // namespace
