#include "fake_trace.hpp"

#include <cstring>

extern "C" {
#include "cli/formats/export.h"
#include "cli/trace/match.h"
}

namespace {

function_kind kind_of(const std::string &function) {
  static const std::map<std::string, function_kind> kinds = {
      {"MPI_Send", FUNCTION_SEND},        {"MPI_Recv", FUNCTION_RECEIVE},
      {"MPI_Mrecv", FUNCTION_RECEIVE},    {"MPI_Sendrecv", FUNCTION_SENDRECV},
      {"MPI_Probe", FUNCTION_PROBE},      {"MPI_Mprobe", FUNCTION_PROBE},
      {"MPI_Isend", FUNCTION_START},      {"MPI_Irecv", FUNCTION_START},
      {"MPI_Ibarrier", FUNCTION_START},   {"MPI_Wait", FUNCTION_WAIT_ALL},
      {"MPI_Waitall", FUNCTION_WAIT_ALL}, {"MPI_Test", FUNCTION_POLL},
      {"MPI_Iprobe", FUNCTION_POLL},      {"MPI_Cancel", FUNCTION_OTHER},
      {"MPI_Init", FUNCTION_INIT},        {"MPI_Request_free", FUNCTION_OTHER}};
  auto found = kinds.find(function);
  return found == kinds.end() ? FUNCTION_COLLECTIVE : found->second;
}

uint64_t zigzag(int32_t number) {
  return static_cast<uint32_t>(number) << 1 ^ static_cast<uint32_t>(number >> 31);
}

std::vector<rank_run> runs_of(const std::vector<int> &ranks) {
  std::vector<rank_run> runs;
  runs.reserve(ranks.size());
  for (int rank : ranks) runs.push_back({rank, 1, 1});
  return runs;
}

std::string trace_block_of(const std::string &used, uint32_t process, uint32_t thread,
                           uint32_t sequence) {
  auto size = static_cast<uint32_t>((used.size() + sizeof(block_header)) / BLOCK_ALIGNMENT + 1) *
              BLOCK_ALIGNMENT;
  block_header header{BLOCK_MAGIC,
                      BLOCK_TRACE,
                      size,
                      process,
                      thread,
                      sequence,
                      static_cast<uint32_t>(used.size())};
  std::string bytes = std::string(reinterpret_cast<char *>(&header), sizeof header) + used;
  bytes.resize(size);
  return bytes;
}

}  // namespace

void Tracer::make_room() {
  if (blocks.back().size() >= block_size) blocks.emplace_back();
  if (!blocks.back().empty()) return;
  extension(EXTENSION_BLOCK_START, {time_, requests_});
  std::fill_n(envelope_, 4, 0);
}

Tracer &Tracer::start_block() {
  blocks.emplace_back();
  make_room();
  return *this;
}

Tracer &Tracer::extension(uint64_t kind, const std::vector<uint64_t> &numbers) {
  blocks.back() += static_cast<char>(TRACE_EXTENSION << 4);
  put(kind);
  size_t start = blocks.back().size();
  for (uint64_t number : numbers) put(number);
  blocks.back().insert(start, 1, static_cast<char>(blocks.back().size() - start));
  return *this;
}

void Tracer::begin(int first_byte) {
  make_room();
  blocks.back() += static_cast<char>(first_byte);
}

void Tracer::put(uint64_t number) {
  for (; number >= 0x80; number >>= 7) blocks.back() += static_cast<char>(number | 0x80);
  blocks.back() += static_cast<char>(number);
}

void Tracer::put_signed(int32_t number) { put(zigzag(number)); }

void Tracer::put_request(Request request) {
  if (request.thread == thread_) return put(2 * (requests_ - 1 - request.number));
  put(2 * request.number + 1);
  put(request.thread);
}

uint64_t Tracer::advance(double time) {
  uint64_t before = std::exchange(time_, clock_(time));
  EXPECT_GE(time_, before) << "the test's events are out of order at " << time;
  return time_ - before;
}

const site_record &Tracer::site(const std::string &function, int line) {
  auto &known = sites_[{function, line}];
  if (!known)
    known = &thread().calls(function, kind_of(function), 0, 0, {static_cast<code_frame>(line)});
  return *known;
}

Tracer &Tracer::detail(trace_message kind, int peer, int tag, uint64_t bytes,
                       uint32_t communicator) {
  make_room();
  uint64_t fields[4] = {communicator, zigzag(peer), zigzag(tag), bytes};
  int flags = 0;
  for (int field = 0; field < 4; field++) flags |= (fields[field] != envelope_[field]) << field;
  begin(flags << 4 | kind << 1);
  for (int field = 0; field < 4; field++) {
    if (flags >> field & 1) put(envelope_[field] = fields[field]);
  }
  requests_ += kind == TRACE_ISEND || kind == TRACE_POST || kind == TRACE_ICOLLECTIVE;
  return *this;
}

Tracer &Tracer::send(int peer, int tag, uint64_t bytes, uint32_t communicator) {
  return detail(TRACE_SEND, peer, tag, bytes, communicator);
}

Tracer &Tracer::receive(int peer, int tag, uint64_t bytes, uint32_t communicator) {
  return detail(TRACE_RECEIVE, peer, tag, bytes, communicator);
}

Tracer &Tracer::received(Request request, int peer, int tag, uint64_t bytes,
                         uint32_t communicator) {
  detail(TRACE_RECEIVED, peer, tag, bytes, communicator).put_request(request);
  return *this;
}

Tracer &Tracer::collective(collective_operation operation, uint64_t sequence, int root,
                           uint32_t communicator, trace_message kind) {
  detail(kind, root, operation, 8, communicator);
  put(8);
  put(sequence);
  return *this;
}

Tracer &Tracer::done(Request request, request_outcome outcome) {
  begin(TRACE_DONE << 4);
  put_request(request);
  put(outcome);
  return *this;
}

Tracer &Tracer::skipped(bool received, int peer, int tag, uint64_t count, uint32_t communicator) {
  begin(TRACE_SKIPPED << 4);
  for (uint64_t number :
       {uint64_t{received}, uint64_t{communicator}, zigzag(peer), zigzag(tag), count})
    put(number);
  return *this;
}

Tracer &Tracer::probed(int peer, int tag) {
  begin(TRACE_PROBED << 4);
  put(0);
  put_signed(peer);
  put_signed(tag);
  return *this;
}

Tracer &Tracer::call(const std::string &function, double from, double to, int line) {
  auto &record = const_cast<site_record &>(site(function, line));
  make_room();
  uint64_t gap = advance(from), duration = advance(to);
  record.calls++;
  record.ticks += duration;
  if (record.id < SHORT_CALL_SITES && gap < SHORT_CALL_TICKS && duration < SHORT_CALL_TICKS) {
    auto word = static_cast<uint32_t>(1 | record.id << 1 | gap << 8 | duration << 20);
    begin(static_cast<int>(word & 0xff));
    blocks.back().append(reinterpret_cast<char *>(&word) + 1, 3);
    return *this;
  }
  begin(TRACE_CALL << 4);
  for (uint64_t number : {uint64_t{record.id}, gap, duration}) put(number);
  return *this;
}

Tracer &Tracer::polls(const std::string &function, uint64_t count, double from, double to,
                      double in_mpi) {
  auto &record = const_cast<site_record &>(site(function));
  record.ticks += ticks(in_mpi);
  trace_polls run{record.id, count, clock_(from), clock_(to), ticks(in_mpi)};
  begin(TRACE_POLLS << 4);
  blocks.back().resize((blocks.back().size() + 7) / 8 * 8);
  blocks.back().append(reinterpret_cast<char *>(&run), sizeof run);
  return *this;
}

Tracer &Tracer::instant(trace_operation operation, double time) {
  begin(operation << 4);
  put(advance(time));
  return *this;
}

Tracer &Tracer::enter(uint32_t region, double time) {
  begin(TRACE_ENTER << 4);
  put(region);
  put(advance(time));
  return *this;
}

Tracer &Tracer::leave(uint32_t region, double time) {
  begin(TRACE_LEAVE << 4);
  put(region);
  put(advance(time));
  return *this;
}

Tracer &Tracer::mark(const std::string &text, double time) {
  auto &name = rank_.records.add<name_record>(RECORD_NAME, offsetof(name_record, text), text);
  name.id = rank_.records.next_id(RECORD_NAME);
  begin(TRACE_MARK << 4);
  put(name.id);
  put(advance(time));
  return *this;
}

Request Tracer::isend(double time, int peer, int tag, uint64_t bytes, int line) {
  return detail(TRACE_ISEND, peer, tag, bytes, 0)
      .call("MPI_Isend", time, time + 1e-6, line)
      .last_request();
}

Request Tracer::irecv(double time, int peer, int tag, int line) {
  return detail(TRACE_POST, peer, tag, 0, 0)
      .call("MPI_Irecv", time, time + 1e-6, line)
      .last_request();
}

void FakeTrace::start(int count, double seconds) {
  std::vector<int> world;
  for (int rank = 0; rank < count; rank++) {
    add_rank(seconds).record.flags |= PROCESS_TRACED;
    world.push_back(rank);
  }
  seconds_ = seconds;
  add_communicator(1, world);
}

void FakeTrace::set_clock(int rank, int node, const FakeClock &clock) {
  clocks_[rank] = clock;
  ranks[rank].node = node;
  process_record &record = ranks[rank].record;
  snprintf(record.boot_id, sizeof record.boot_id, "boot %d", node);
  int64_t wall_less_ticks = record.first_anchor.wall_ns - static_cast<int64_t>(at(0));
  auto anchor = [&](double time) {
    auto reading = static_cast<int64_t>(clock(time));
    return clock_anchor{clock(time), reading, reading + wall_less_ticks};
  };
  record.first_anchor = anchor(0);
  record.latest[0] = anchor(seconds_);
  record.window_opened_at = record.window_opened_clock = clock(0);
  record.window_closed_at = record.window_closed_clock = record.exited_at = clock(seconds_);
}

void FakeTrace::add_communicator(uint64_t identity, const std::vector<int> &group,
                                 const std::vector<int> &other_group) {
  for (auto [own, remote] : {std::pair{&group, &other_group}, std::pair{&other_group, &group}}) {
    for (int rank : *own) {
      FakeRank &member = ranks[rank];
      uint32_t own_id = member.group(runs_of(*own));
      uint32_t remote_id = remote->empty() ? NO_ID : member.group(runs_of(*remote));
      auto &record = member.records.add<communicator_record>(RECORD_COMMUNICATOR);
      record.id = member.records.next_id(RECORD_COMMUNICATOR);
      record.identity = identity;
      record.group = own_id;
      record.remote_group = remote_id;
      record.name = NO_ID;
    }
  }
}

Tracer &FakeTrace::on(int rank, uint32_t thread) {
  while (ranks[rank].threads.size() <= thread) ranks[rank].add_thread();
  FakeClock clock = clocks_.count(rank) ? clocks_[rank] : FakeClock(at);
  auto [entry, added] = tracers_.try_emplace({rank, thread}, ranks[rank], thread, clock);
  if (added && thread == 0) entry->second.call("MPI_Init", 0, 0);
  return entry->second;
}

void FakeTrace::write_traces() {
  write();
  std::map<int, std::string> files;
  for (const auto &[place, tracer] : tracers_) {
    int node = ranks[place.first].node;
    auto process = std::count_if(ranks.begin(), ranks.begin() + place.first,
                                 [&](const FakeRank &rank) { return rank.node == node; });
    if (!files.count(node)) files[node] = read_file(node_path(node));
    for (uint32_t sequence = tracer.first_block; sequence < tracer.blocks.size(); sequence++)
      files[node] += trace_block_of(tracer.blocks[sequence], process, place.second, sequence);
  }
  for (auto &[node, bytes] : files) {
    uint64_t claimed = bytes.size();
    memcpy(bytes.data() + offsetof(node_header, claimed), &claimed, sizeof claimed);
    write_file(node_path(node), bytes);
  }
}

const profile &FakeTrace::analyse() {
  write_traces();
  if (!read()) throw std::runtime_error("the run was refused");
  return *model;
}

static std::set<Pair> pairs_of(const timeline *line, bool running_ahead, match_counts &counts) {
  std::set<Pair> pairs;
  match_observer observer{};
  observer.context = &pairs;
  observer.message = [](void *context, const transfer *send, const transfer *receive) {
    static_cast<std::set<Pair> *>(context)->emplace(transfer_rank(send), send->bytes,
                                                    transfer_rank(receive), receive->bytes);
  };
  matcher *matching = matcher_start(line, nullptr, observer);
  merge *stream = merge_start(line, nullptr, nullptr);
  if (running_ahead) merge_allow_running_ahead(stream);
  while (const trace_event *event = merge_next(stream)) matcher_feed(matching, event, nullptr);
  counts = matcher_end(matching, nullptr);
  merge_end(stream);
  return pairs;
}

std::set<Pair> FakeTrace::match() {
  write_traces();
  run *opened = run_open(path.c_str());
  timeline *line = timeline_open(opened);
  match_counts ahead{};
  std::set<Pair> pairs = pairs_of(line, false, counts);
  EXPECT_EQ(pairs_of(line, true, ahead), pairs);
  EXPECT_THAT(ahead.unmatched, testing::ElementsAreArray(counts.unmatched));
  timeline_close(line);
  run_close(opened);
  return pairs;
}

std::string FakeTrace::exported_text(const char *chosen, double from, double to) {
  write_traces();
  run *opened = run_open(path.c_str());
  export_choice choice{timeline_open(opened),
                       {},
                       static_cast<trace_time>(ticks(from)),
                       static_cast<trace_time>(ticks(to)),
                       nullptr};
  if (chosen) rank_list_parse(&choice.ranks, chosen);
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  export_text(&choice, out);
  fclose(out);
  rank_list_free(&choice.ranks);
  timeline_close(choice.line);
  run_close(opened);
  return take(text);
}

std::vector<std::string> FakeTrace::waits() const {
  std::vector<std::string> rows;
  VECTOR_EACH (wait, model->waits)
    rows.push_back(take(format_text("%s %.6g s in %s for %d at %s", wait->kind, wait->seconds,
                                    wait->function, wait->cause_rank, wait->cause_function)));
  return rows;
}
