#include "fake_run.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace {

template <typename Value>
std::string bytes_of(const Value *values, size_t count = 1) {
  return {reinterpret_cast<const char *>(values), count * sizeof *values};
}

void pad(std::string &bytes) {
  bytes.resize((bytes.size() / BLOCK_ALIGNMENT + 1) * BLOCK_ALIGNMENT);
}

clock_anchor anchor(double seconds) {
  auto ns = static_cast<int64_t>(at(seconds));
  return {at(seconds), ns, INT64_C(1700000000000000000) + ns - static_cast<int64_t>(at(0))};
}

Records records_of(const std::map<uint16_t, record_layout> &layouts) {
  Records records;
  for (const auto &[type, layout] : layouts) {
    auto &record =
        records.add<layout_record>(RECORD_LAYOUT, offsetof(layout_record, names), layout.names);
    record.type = type;
    record.counters_at = layout.counters_at;
    record.tail_at = layout.tail_at;
  }
  return records;
}

}  // namespace

std::string read_file(const std::string &path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void write_file(const std::string &path, const std::string &bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string take(char *text) {
  std::string copy = text;
  free(text);
  return copy;
}

std::string Records::block(uint32_t process, uint32_t thread, const Records *layouts) const {
  std::string bytes(sizeof(block_header), '\0');
  auto all = records_;
  if (layouts) all.insert(all.begin() + 1, layouts->records_.begin(), layouts->records_.end());
  for (auto &record : all) {
    // Unless a test says otherwise, a region lies wholly within the run.
    auto *region = reinterpret_cast<region_record *>(record.data());
    if (region->header.type == RECORD_REGION && !region->closing_ticks) {
      region->closing_ticks = region->ticks;
      region->closing_mpi_ticks = region->mpi_ticks;
    }
    bytes += bytes_of(record.data(), record.size());
  }
  auto used = static_cast<uint32_t>(bytes.size() - sizeof(block_header));
  pad(bytes);
  block_header header{
      BLOCK_MAGIC, BLOCK_RECORDS, static_cast<uint32_t>(bytes.size()), process, thread, 0, used};
  return bytes.replace(0, sizeof header, bytes_of(&header));
}

FakeThread::FakeThread(FakeRank &owner)
    : record(records.add<thread_record>(RECORD_THREAD)), owner_(owner) {
  record.site = NO_ID;
  auto &root = records.add<region_record>(RECORD_REGION);
  root.id = records.next_id(RECORD_REGION);
  root.parent = root.name = NO_ID;
}

site_record &FakeThread::calls(const std::string &function, function_kind kind, double seconds,
                               uint64_t count, const std::vector<code_frame> &frames) {
  std::string tail = bytes_of(frames.data(), frames.size());
  auto &site =
      records.add<site_record>(RECORD_SITE, sizeof(site_record), tail.substr(0, tail.size() - 1));
  memcpy(site.frames, tail.data(), tail.size());
  site.id = records.next_id(RECORD_SITE);
  site.function = owner_.function(function, kind);
  site.calls = count;
  site.ticks = ticks(seconds);
  return site;
}

region_record &FakeThread::region(const std::string &name, double seconds, uint32_t parent,
                                  uint32_t name_flags) {
  auto &named = owner_.records.add<name_record>(RECORD_NAME, offsetof(name_record, text), name);
  named.id = owner_.records.next_id(RECORD_NAME);
  named.flags = name_flags;
  auto &region = records.add<region_record>(RECORD_REGION);
  region.id = records.next_id(RECORD_REGION);
  region.parent = parent;
  region.name = named.id;
  region.calls = 1;
  region.ticks = ticks(seconds);
  return region;
}

size_record &FakeThread::sizes(const std::string &function, uint32_t size_class, uint64_t count,
                               double seconds) {
  auto &size = records.add<size_record>(RECORD_SIZE);
  size = {size.header, owner_.function(function, FUNCTION_SEND), size_class, count, ticks(seconds)};
  return size;
}

peer_record &FakeThread::peer(int rank, double seconds) {
  auto &peer = records.add<peer_record>(RECORD_PEER);
  peer.rank = rank;
  peer.ticks = ticks(seconds);
  return peer;
}

void FakeThread::team(const std::vector<rank_run> &members, double seconds) {
  auto &team = records.add<team_record>(RECORD_TEAM);
  team = {team.header, owner_.group(members), NO_ID, ticks(seconds)};
  calls("MPI_Allreduce", FUNCTION_COLLECTIVE, seconds);
}

void FakeThread::enter(const site_record &site, double seconds) {
  record.site = site.id;
  record.entered_at = at(seconds);
}

FakeRank::FakeRank(int rank, int world_size, double seconds, const std::string &program)
    : record(records.add<process_record>(RECORD_PROCESS)) {
  record.rank = rank;
  record.world_size = world_size;
  record.appnum = -1;
  record.state = PROCESS_FINISHED;
  record.cores = 1;
  record.flush_seconds = 30;
  record.first_anchor = anchor(0);
  record.latest[0] = anchor(seconds);
  record.window_opened_at = record.window_opened_clock = at(0);
  record.window_closed_at = record.window_closed_clock = record.exited_at = at(seconds);
  for (uint16_t type = 0; type < RECORD_TYPES; type++) {
    if (record_layouts[type].names) layouts[type] = record_layouts[type];
  }
  text(TEXT_PROGRAM, program);
  add_thread();
}

FakeRank &FakeRank::text(text_key key, const std::string &text) {
  records.add<text_record>(RECORD_TEXT, offsetof(text_record, text), text).key = key;
  return *this;
}

FakeRank &FakeRank::kill() {
  record.state = PROCESS_RUNNING;
  record.window_closed_at = record.window_closed_clock = record.exited_at = 0;
  return *this;
}

uint32_t FakeRank::function(const std::string &name, function_kind kind) {
  // Falling ids, which also differ from rank to rank, as nothing may rely on them.
  auto [entry, added] = functions_.emplace(name, 500 - 3 * functions_.size());
  if (added) {
    auto &function =
        records.add<function_record>(RECORD_FUNCTION, offsetof(function_record, name), name);
    function.id = entry->second;
    function.kind = kind;
  }
  return entry->second;
}

uint32_t FakeRank::group(const std::vector<rank_run> &members) {
  auto &group = records.add<group_record>(RECORD_GROUP, sizeof(group_record),
                                          bytes_of(members.data(), members.size()));
  group.run_count = members.size();
  return group.id = records.next_id(RECORD_GROUP);
}

FakeRank &FakeRank::waits(int peer, double seconds) {
  main().calls("MPI_Recv", FUNCTION_RECEIVE, seconds);
  main().peer(peer, seconds);
  return *this;
}

FakeRun::FakeRun() : directory(testing::TempDir() + "fake-run-XXXXXX") {
  EXPECT_TRUE(mkdtemp(directory.data()));
  path = directory + "/mpitap-fake";
  std::filesystem::create_directory(path);
}

FakeRun::~FakeRun() {
  profile_destroy(model);
  run_close(source);
  profile_options_free(&options);
  std::filesystem::remove_all(directory);
}

FakeRank &FakeRun::add_rank(double seconds, const std::string &program) {
  return ranks.emplace_back(static_cast<int>(ranks.size()), 0, seconds, program);
}

std::string FakeRun::node_path(int node) const {
  return path + "/n" + std::to_string(node) + NODE_FILE_SUFFIX;
}

void FakeRun::write() {
  std::map<int, std::pair<uint32_t, std::string>> nodes;
  for (auto &rank : ranks) {
    auto &[processes, blocks] = nodes[rank.node];
    rank.record.world_size = world_size ? world_size : static_cast<int>(ranks.size());
    Records layouts = records_of(rank.layouts);
    blocks += rank.records.block(processes, NO_ID, &layouts);
    for (uint32_t i = 0; i < rank.threads.size(); i++)
      blocks += rank.threads[i].records.block(processes, i);
    processes++;
  }
  for (const auto &[node, contents] : nodes) {
    node_header header{
        {}, FORMAT_VERSION, contents.first, BLOCK_ALIGNMENT + contents.second.size(), 0, {}};
    memcpy(header.magic, NODE_MAGIC, sizeof header.magic);
    snprintf(header.host, sizeof header.host, "n%d", node);
    std::string bytes = bytes_of(&header);
    pad(bytes);
    write_file(node_path(node), bytes + contents.second);
  }
}

const profile *FakeRun::read() {
  profile_destroy(model);
  run_close(source);
  source = run_open(path.c_str());
  return model = source ? profile_build(source, &options) : nullptr;
}

const profile &FakeRun::analyse() {
  write();
  if (!read()) throw std::runtime_error("the run was refused");
  return *model;
}

std::vector<std::string> FakeRun::warnings() const {
  return {model->warnings.items, model->warnings.items + model->warnings.count};
}

std::vector<std::string> FakeRun::finding_kinds() const {
  std::vector<std::string> kinds;
  VECTOR_EACH (found, model->findings) kinds.emplace_back(found->kind);
  return kinds;
}

const region_profile &FakeRun::region(const std::string &wanted) const {
  VECTOR_EACH (row, model->regions) {
    if (take(region_path_text(row->path)) == wanted) return *row;
  }
  throw std::runtime_error("there is no region " + wanted);
}
