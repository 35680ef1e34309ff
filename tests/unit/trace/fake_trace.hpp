// Writes traces whose every time is known exactly, with an encoder of its own. Times are seconds
// since the ranks' windows opened.
#pragma once

#include <functional>
#include <set>

#include "tests/unit/profile/fake_run.hpp"

extern "C" {
#include "cli/trace/align.h"
#include "cli/trace/decode.h"
}

// Ticks, from the true time.
using FakeClock = std::function<uint64_t(double)>;

struct Request {
  uint32_t thread;
  uint64_t number;
};

// Details come first, then the call that they belong to: `send(1, 0).call("MPI_Send", 1, 2)`.
class Tracer {
 public:
  Tracer(FakeRank &rank, uint32_t thread, FakeClock clock)
      : rank_(rank), thread_(thread), clock_(std::move(clock)) {}

  Tracer &detail(trace_message kind, int peer, int tag, uint64_t bytes, uint32_t communicator);
  Tracer &send(int peer, int tag = 0, uint64_t bytes = 8, uint32_t communicator = 0);
  Tracer &receive(int peer, int tag = 0, uint64_t bytes = 8, uint32_t communicator = 0);
  Tracer &received(Request request, int peer, int tag = 0, uint64_t bytes = 8,
                   uint32_t communicator = 0);
  Tracer &collective(collective_operation operation, uint64_t sequence, int root = RANK_NONE,
                     uint32_t communicator = 0, trace_message kind = TRACE_COLLECTIVE);
  Tracer &done(Request request, request_outcome outcome = OUTCOME_COMPLETED);
  Tracer &skipped(bool received, int peer, int tag, uint64_t count, uint32_t communicator = 0);
  Tracer &probed(int peer, int tag = 0);

  // A site is a function and a line, which shows as the frame's offset.
  Tracer &call(const std::string &function, double from, double to, int line = 1);
  Tracer &polls(const std::string &function, uint64_t count, double from, double to, double in_mpi);
  Tracer &instant(trace_operation operation, double time);
  Tracer &enter(uint32_t region, double time);
  Tracer &leave(uint32_t region, double time);
  Tracer &mark(const std::string &text, double time);
  Tracer &start_block();
  Tracer &extension(uint64_t kind, const std::vector<uint64_t> &numbers);

  // Whole calls that take a microsecond.
  Request isend(double time, int peer, int tag = 0, uint64_t bytes = 8, int line = 1);
  Request irecv(double time, int peer, int tag = 0, int line = 1);

  Request last_request() const { return {thread_, requests_ - 1}; }
  const site_record &site(const std::string &function, int line = 1);
  FakeThread &thread() { return rank_.threads[thread_]; }

  std::vector<std::string> blocks{1};
  size_t block_size = 1 << 16;
  uint32_t first_block = 0;  // those before it are not written

 private:
  void make_room();
  void begin(int first_byte);
  void put(uint64_t number);
  void put_signed(int32_t number);
  void put_request(Request request);
  uint64_t advance(double time);

  FakeRank &rank_;
  uint32_t thread_;
  FakeClock clock_;
  uint64_t time_ = 0, requests_ = 0;
  uint64_t envelope_[4] = {};
  std::map<std::pair<std::string, int>, const site_record *> sites_;
};

// What was paired: the sender's rank and bytes, then the receiver's.
using Pair = std::tuple<int, uint64_t, int, uint64_t>;

class FakeTrace : public FakeRun {
 protected:
  // Adds that many traced ranks, which have the whole world as their communicator 0.
  void start(int count, double seconds);
  // Gives a rank's node a clock of its own. Call it before the rank's first event.
  void set_clock(int rank, int node, const FakeClock &clock);
  // The next communicator of each member.
  void add_communicator(uint64_t identity, const std::vector<int> &group,
                        const std::vector<int> &other_group = {});
  Tracer &on(int rank, uint32_t thread = 0);

  void write_traces();
  const profile &analyse();
  // Runs the matcher alone, and sets `counts`. Running ahead must give the same.
  std::set<Pair> match();
  std::string exported_text(const char *chosen = nullptr, double from = 0, double to = 1e6);

  // "late_sender 2 s in MPI_Recv for 0 at MPI_Send", longest first.
  std::vector<std::string> waits() const;

  match_counts counts{};

 private:
  double seconds_ = 0;
  std::map<std::pair<int, uint32_t>, Tracer> tracers_;
  std::map<int, FakeClock> clocks_;
};
