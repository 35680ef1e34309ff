// The decoder and the window of an export, seen through the text format.
#include <random>
#include <regex>

#include "fake_trace.hpp"

extern "C" {
#include "cli/formats/export.h"
}

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Decoding : public FakeTrace {
 protected:
  // Without MPI_Init, call sites, trailing zeros, and rank 0's and thread 0's names.
  std::vector<std::string> lines(const char *chosen = nullptr, double from = 0, double to = 1e6) {
    static const std::regex noise(R"(\.?0{3,}(?= )|rank=0 |thread=0 | (0x|\()\S+)");
    std::istringstream text(exported_text(chosen, from, to));
    std::vector<std::string> kept;
    for (std::string line; std::getline(text, line);) {
      if (line.find("MPI_Init") == std::string::npos)
        kept.push_back(std::regex_replace(line, noise, ""));
    }
    return kept;
  }

  void add_some_of_everything() {
    start(2, 10);
    uint32_t step = on(0).thread().region("step", 5).id;
    on(0).enter(step, 1).send(1, 7, 1ULL << 40).call("MPI_Send", 2, 3).mark("a\nb", 3.5);
    Request request = on(1).irecv(1.5, RANK_ANY, TAG_ANY);
    on(1).polls("MPI_Test", 42, 2.25, 2.75, 0.25);
    on(1).received(request, 0, 7, 1ULL << 40).call("MPI_Test", 2.75, 4);
    for (int rank = 0; rank < 2; rank++)
      on(rank).collective(OPERATION_BCAST, 0, 1).call("MPI_Bcast", 5 + rank / 2.0, 6);
    on(0).leave(step, 7).instant(TRACE_PAUSE, 8);
  }
};

TEST_F(Decoding, GivesEveryKindOfEventInTheOrderOfTime) {
  add_some_of_everything();
  EXPECT_THAT(
      lines(),
      ElementsAre("1 0 enter step", "1.5 0.000001 rank=1 MPI_Irecv post peer=any tag=any comm=#0",
                  "2 1 MPI_Send send peer=1 tag=7 bytes=1099511627776 comm=#0",
                  "2.25 0.5 rank=1 MPI_Test failed_polls=42 polling=0.250000000",
                  "2.75 1.25 rank=1 MPI_Test receive peer=0 tag=7 bytes=1099511627776 comm=#0",
                  "3.5 0 mark a\\nb",
                  "5 1 MPI_Bcast collective root=1 bytes=8 bytes_received=8 comm=#0",
                  "5.5 0.5 rank=1 MPI_Bcast collective root=1 bytes=8 bytes_received=8 comm=#0",
                  "7 0 leave step", "8 0 recording off"));
}

TEST_F(Decoding, AWindowKeepsTheCallsThatReachIntoIt) {
  add_some_of_everything();
  EXPECT_THAT(lines("0", 2.5, 4), ElementsAre(HasSubstr("2 1 MPI_Send"), HasSubstr("mark")));
}

TEST_F(Decoding, OperationsMayLieAcrossTheEdgesOfItsBuffer) {
  enum { CALLS = 30000 };
  start(1, 40);
  on(0).block_size = 200000;
  for (int call = 1; call <= CALLS; call++) {
    on(0)
        .send(0, call, 1ULL << call % 60)
        .receive(0, call)
        .call("MPI_Sendrecv", call * 1e-3, call * 1e-3);
    if (call % 7 == 0) on(0).polls("MPI_Iprobe", 1, call * 1e-3, call * 1e-3, 0);
  }
  EXPECT_EQ(analyse().trace.calls, 1U + CALLS + CALLS / 7);
  EXPECT_EQ(model->trace.matching.messages, CALLS);
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Decoding, SitesWhosePollsAlternateShareTheirSpan) {
  start(1, 10);
  on(0).polls("MPI_Test", 5, 1, 4.5, 3).polls("MPI_Iprobe", 5, 1.5, 5, 1);
  EXPECT_DOUBLE_EQ(std::round(analyse().ranks.items[0].waiting_seconds * 1e6), 4e6);
  EXPECT_THAT(lines(),
              ElementsAre(testing::StartsWith("1 "), HasSubstr("MPI_Iprobe failed_polls=5")));
}

TEST_F(Decoding, WhatAKilledRankHadOpenEndsAtItsLastKnownTime) {
  start(1, 10);
  ranks[0].kill();
  on(0).enter(on(0).thread().region("step", 0).id, 1).send(0);
  on(0).thread().enter(on(0).site("MPI_Recv"), 4);
  EXPECT_THAT(lines(),
              ElementsAre("1 0 enter step", "4 6 MPI_Recv unfinished", "10 0 left_open step"));
  EXPECT_DOUBLE_EQ(analyse().trace.path_seconds, 10);
  EXPECT_EQ(model->trace.matching.unmatched_sends, 0U);
}

TEST_F(Decoding, ATraceThatStoppedClaimsNothingOfTheTimeAfter) {
  start(1, 10);
  ranks[0].kill().record.trace_stopped_at = at(3);
  on(0).enter(on(0).thread().region("step", 0).id, 1);
  on(0).thread().enter(on(0).site("MPI_Recv"), 4);
  EXPECT_THAT(lines(), ElementsAre("1 0 enter step", "3 0 left_open step"));
}

TEST_F(Decoding, WhatCameBeforeAResetOnlyTakesItsTurn) {
  start(2, 10);
  ranks[0].record.discarded_at = at(3);
  uint32_t step = on(0).thread().region("step", 1).id;
  on(0).enter(step, 0.5).send(1, 0, 1).call("MPI_Send", 1, 1).leave(step, 3.5);
  on(0).send(1, 0, 2).call("MPI_Send", 4, 4);
  on(1).receive(0, 0, 1).call("MPI_Recv", 5, 5).receive(0, 0, 2).call("MPI_Recv", 6, 6);
  EXPECT_THAT(lines("0"), ElementsAre(HasSubstr("4 0 MPI_Send")));
  EXPECT_THAT(match(), ElementsAre(Pair{0, 2, 1, 2}));
}

TEST_F(Decoding, AnEventOfALaterReleaseIsSkippedAndNamed) {
  start(1, 10);
  on(0).send(0, 7).extension(300, {1, 1ULL << 60, 0xf0}).call("MPI_Send", 1, 2);
  on(0).extension(300, {}).receive(0, 7).call("MPI_Recv", 3, 4);
  EXPECT_THAT(lines(), ElementsAre("1 1 MPI_Send send peer=0 tag=7 bytes=8 comm=#0",
                                   "3 1 MPI_Recv receive peer=0 tag=7 bytes=8 comm=#0"));
  EXPECT_EQ(analyse().trace.matching.messages, 1U);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("trace events of kind 300, which mpitap")));
}

TEST_F(Decoding, ABlockIsDecodedWithoutThoseBeforeItGivenTheirSummary) {
  start(2, 10);
  uint32_t step = on(0).thread().region("step", 1).id;
  on(0).enter(step, 1).send(1, 7, 1).call("MPI_Send", 2, 2);
  on(0).start_block().extension(EXTENSION_OPEN_REGION, {step});
  on(0).extension(EXTENSION_TURNS, {0, 0, 2, 14, 1}).extension(EXTENSION_SUMMARY_END, {8, 9, 0});
  on(0).leave(step, 3).send(1, 7, 2).call("MPI_Send", 4, 4).send(1, 8, 3).call("MPI_Send", 4, 4);
  on(1).receive(0, 7, 1).call("MPI_Recv", 1, 2.5).receive(0, 7, 2).call("MPI_Recv", 3, 5);
  on(1).receive(0, 8, 3).call("MPI_Recv", 6, 6);
  on(0).first_block = 1;
  ranks[0].record.flags |= PROCESS_KEEPS_LAST;
  EXPECT_THAT(lines("0"), ElementsAre("2 0 enter step", "3 0 leave step", HasSubstr("4 0 MPI_Send"),
                                      HasSubstr("4 0 MPI_Send")));
  EXPECT_THAT(match(), ElementsAre(Pair{0, 2, 1, 2}));
  EXPECT_EQ(counts.unmatched[UNMATCHED_OVERWRITTEN], 3U);
  EXPECT_DOUBLE_EQ(analyse().trace.kept_from, 2);
  EXPECT_DOUBLE_EQ(model->trace.path_seconds, 8);
}

TEST_F(Decoding, ARegionWhoseSummaryIsDamagedIsNeitherEnteredNorLeft) {
  start(1, 10);
  uint32_t step = on(0).thread().region("step", 1).id;
  on(0).enter(step, 1).start_block().extension(EXTENSION_OPEN_REGION, {step});
  on(0).blocks.back().end()[-2] = 0;  // the extension's size
  on(0).extension(EXTENSION_SUMMARY_END, {0, 0, 0}).first_block = 1;
  ranks[0].record.flags |= PROCESS_KEEPS_LAST;
  EXPECT_THAT(lines(), IsEmpty());
}

TEST_F(Decoding, ABlockThatALiveJobOverwritesMeanwhileEndsTheTraceWithAWarning) {
  start(1, 10);
  ranks[0].kill().record.flags |= PROCESS_KEEPS_LAST;
  ranks[0].record.losses |= LOST_HEARTBEAT;  // so it is taken to be running
  on(0).call("MPI_Barrier", 1, 2);
  write_traces();
  source = run_open(path.c_str());
  timeline *line = timeline_open(source);
  on(0).start_block().first_block = 1;
  on(0).call("MPI_Barrier", 3, 4).call("MPI_Barrier", 5, 6).call("MPI_Barrier", 7, 8);
  write_traces();
  merge *stream = merge_start(line, nullptr, nullptr);
  const trace_event *first = merge_next(stream);
  EXPECT_TRUE(first->kind == EVENT_END && first->unfinished);
  merge_end(stream);
  timeline_close(line);
  ASSERT_EQ(source->warnings.count, 1U);
  EXPECT_THAT(source->warnings.items[0], HasSubstr("overwrites its trace faster"));
}

class Damage : public Decoding, public testing::WithParamInterface<std::string> {};

TEST_P(Damage, EndsTheTraceThereAndIsNamed) {
  start(2, 10);
  on(1).enter(on(1).thread().region("step", 1).id, 1).call("MPI_Barrier", 2, 3);
  on(1).blocks.back() += GetParam();
  on(1).blocks.emplace_back();
  on(1).call("MPI_Barrier", 4, 5);
  EXPECT_THAT(lines(),
              ElementsAre(HasSubstr("enter"), HasSubstr("2 1 "), "3 0 rank=1 left_open step"));
  analyse();
  EXPECT_THAT(warnings(), Contains(HasSubstr("the trace of rank 1 is damaged")));
}

using namespace std::string_literals;
INSTANTIATE_TEST_SUITE_P(Kinds, Damage,
                         testing::Values("\xf0"s,                  // no such operation
                                         "\xe0\x05\x09"s,          // an extension that is cut off
                                         "\xe0\x00\x02\x01\x00"s,  // a block from the past
                                         "\x10\x63\x01\x01"s,      // no such site
                                         "\x10\x00\x01"s,          // cut off
                                         "\x30\x63\x01"s,          // no such region
                                         "\x40\x00\x01"s,          // leaves what is not open
                                         "\x50\x63\x01"s,          // no such name
                                         "\xa0\x00\x00"s,          // no such request
                                         "\x10\x00"s + std::string(8, '\xff') +
                                             "\x7f\x01",                       // aeons
                                         "\x10"s + std::string(20, '\xff')));  // an endless number

TEST_F(Decoding, RandomDamageLeavesTimesInOrderAndWithinBounds) {
  add_some_of_everything();
  std::mt19937 random(3);
  const std::string whole[] = {on(0).blocks[0], on(1).blocks[0]};
  for (int round = 0; round < 400; round++) {
    for (int rank = 0; rank < 2; rank++) {
      std::string &bytes = on(rank).blocks[0] = whole[rank];
      for (int hit = 0; hit <= round % 3; hit++)
        bytes[random() % bytes.size()] = static_cast<char>(random());
    }
    std::istringstream text(exported_text());
    double previous = 0, time, duration;
    for (std::string rest; text >> time >> duration && std::getline(text, rest); previous = time)
      ASSERT_TRUE(time >= previous && duration >= 0) << round;
    ASSERT_LE(analyse().trace.path_seconds, 10 + 1e-6) << round;
  }
}

TEST(PerfettoSize, TooLargeForTheViewerGetsFiltersThatWouldFit) {
  timeline line{};
  line.end = 100'000'000'000;
  export_choice choice{&line, {}, 20'000'000'000, INT64_MAX, nullptr};
  EXPECT_EQ(perfetto_size_advice(&choice, 100 << 20), nullptr);
  EXPECT_THAT(take(perfetto_size_advice(&choice, 4000ULL << 20)),
              HasSubstr("--from 20 --to 28, or 1 rank in 10 with --ranks"));
}

}  // namespace
