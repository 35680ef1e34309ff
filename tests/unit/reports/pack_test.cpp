// Packs that the command would never write. They are built here from the documented layout.
#if HAVE_ZSTD

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <filesystem>
#include <random>

#include "tests/unit/profile/fake_run.hpp"

extern "C" {
#include "cli/formats/pack.h"
#include "cli/formats/report.h"
}

namespace {

using testing::Contains;
using testing::HasSubstr;

std::string number(uint64_t value) { return {reinterpret_cast<char *>(&value), sizeof value}; }
std::string text(const std::string &value) { return value + '\0'; }

std::string frame_of(const std::string &bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
  return frame;
}

class Pack : public FakeRun {
 protected:
  Pack() {
    for (int node = 0; node < 2; node++) {
      FakeRank &rank = add_rank(10);
      rank.node = node;
      rank.main().calls("MPI_Send", FUNCTION_SEND, 1, 100 + node, {0x1000});
    }
    write();
    node = read_file(node_path());
    std::filesystem::create_directory(temporary = directory + "/temporary");
    setenv("TMPDIR", temporary.c_str(), 1);
  }

  ~Pack() override {
    EXPECT_TRUE(std::filesystem::is_empty(temporary));
    unsetenv("TMPDIR");
  }

  std::string packed() {
    FILE *out = fopen((directory + "/whole").c_str(), "w");
    EXPECT_TRUE(read() && pack_write(source, true, out));
    fclose(out);
    return read_file(directory + "/whole");
  }

  static std::string pack_of(const std::string &frames, const std::string &index) {
    return PACK_MAGIC + number(1) + frames + frame_of(index) + number(16 + frames.size()) +
           PACK_MAGIC;
  }

  std::string index_of(const std::string &name, uint64_t size, const std::string &file) const {
    return text("id") + number(1) + number(ENTRY_NODE) + text(name) + number(size) +
           number(frame_of(node).size()) + number(ENTRY_SIGHTING) + number(0) + number(0) +
           number(ENTRY_MODULE) + text(file) + number(0) + std::string(32, '\0') + number(1) +
           number(2) + number(ENTRY_PLACE) + number(0x1000) + number(0) + number(PLACE_INLINED) +
           text(file) + number(1) + text("f") + text("a.c:1") + text("a.c:1 (f)") + number(0) +
           text("") + number(0) + text("") + text("g+0x1") + text("g+0x1") + number(ENTRY_EXCERPT) +
           text("b.c") + number(1) + number(1) + number(0) + text("line\n") +
           number(ENTRY_WARNING) + text("a stored warning");
  }

  // Reads the bytes as a run; what was said about them goes into `said`.
  const profile *read_pack(const std::string &bytes) {
    write_file(path = directory + "/given", bytes);
    testing::internal::CaptureStderr();
    read();
    said = testing::internal::GetCapturedStderr();
    return model;
  }

  std::string node, temporary, said;
};

TEST_F(Pack, HoldsEveryNodeByteForByteHoweverOftenItIsOpened) {
  std::string sparse = node + std::string(1 << 20, '\0') + "end" + std::string(1 << 18, '\0');
  write_file(node_path(), sparse);
  ASSERT_TRUE(read_pack(packed()));
  EXPECT_EQ(model->calls.items[0].total.calls, 201U);
  for (int use = 0; use < 3; use++) {
    int descriptor = run_open_node_file(source, 0);
    std::string bytes(sparse.size() + 1, 'x');
    bytes.resize(pread(descriptor, bytes.data(), bytes.size(), 0));
    close(descriptor);
    EXPECT_TRUE(bytes == sparse);
  }
}

TEST_F(Pack, FollowsItsDocumentedLayout) {
  ASSERT_TRUE(read_pack(pack_of(frame_of(node), index_of("n.node", node.size(), "/src/a.c"))))
      << said;
  const code_place *place = model->sites.items[0].place;
  EXPECT_STREQ(place->label, "a.c:1 (f)");
  EXPECT_STREQ(place->inlined_at->position, "g+0x1");
  EXPECT_THAT(warnings(), Contains("a stored warning"));
}

TEST_F(Pack, NamesInItAreNeitherCreatedNorRead) {
  std::string secret = directory + "/secret";
  write_file(secret, "password\n");
  for (const std::string &name : {std::string("../escaped"), directory + "/escaped", secret}) {
    ASSERT_TRUE(read_pack(pack_of(frame_of(node), index_of(name, node.size(), secret))));
    EXPECT_EQ(excerpt_around(source, model->sites.items[0].place).text, nullptr);
    EXPECT_FALSE(std::filesystem::exists(directory + "/escaped"));
    EXPECT_EQ(read_file(secret), "password\n");
  }
}

TEST_F(Pack, ANodeOfAnotherSizeThanDeclaredIsRefused) {
  for (uint64_t size : {UINT64_C(0), node.size() - 1, node.size() + 1, UINT64_C(1) << 62}) {
    EXPECT_FALSE(read_pack(pack_of(frame_of(node), index_of("n.node", size, "a.c"))));
    EXPECT_THAT(said, HasSubstr("is damaged"));
  }
}

TEST_F(Pack, ADamagedNodeIsNamedAndTheOthersAreReported) {
  std::string bytes = packed();
  bytes[sizeof(pack_header) + 40] ^= 1;
  ASSERT_TRUE(read_pack(bytes));
  EXPECT_EQ(model->calls.items[0].total.calls, 101U);
  EXPECT_FALSE(model->run.complete);
  EXPECT_THAT(warnings(), Contains(HasSubstr("cannot read n0.node")));
}

TEST_F(Pack, ANewerVersionIsRefusedByItsNumber) {
  EXPECT_FALSE(read_pack(packed().replace(8, 8, number(2))));
  EXPECT_THAT(said, HasSubstr("is a pack of version 2"));
}

TEST_F(Pack, EveryTruncationIsRefused) {
  std::string bytes = packed();
  for (size_t size = 0; size < bytes.size(); size++) {
    ASSERT_FALSE(read_pack(bytes.substr(0, size))) << size;
    ASSERT_THAT(said, HasSubstr(size < 8 ? "is not a run" : "is cut short")) << size;
  }
}

TEST_F(Pack, NoFlippedBitChangesAFigureSilently) {
  std::string bytes = packed();
  for (size_t place = 0; place < bytes.size(); place++) {
    std::string damaged = bytes;
    damaged[place] ^= static_cast<char>(1 << place % 8);
    if (!read_pack(damaged))
      ASSERT_THAT(said, HasSubstr("mpitap: ")) << place;
    else
      ASSERT_EQ(model->run.complete, model->calls.items[0].total.calls == 201) << place;
  }
}

// Compressing after the damage takes it past the checksum, to the parser.
TEST_F(Pack, AnyIndexIsReadOrRefused) {
  std::string frame = frame_of(node), whole = index_of("n.node", node.size(), "a.c");
  std::mt19937 random(3);
  FILE *nowhere = fopen("/dev/null", "w");
  int accepted = 0, rounds = 1500;
  for (int round = 0; round < rounds; round++) {
    std::string index = whole;
    size_t place = random() % index.size(), length = random() % 40;
    switch (round % 4) {
      case 0: index[place] = static_cast<char>(random()); break;
      case 1: index.replace(place, 8, number(random() % 2 ? UINT64_MAX : random() % 8)); break;
      case 2: index.erase(place, random() % 2 ? length : std::string::npos); break;
      default: index.insert(place, whole.substr(random() % whole.size(), length));
    }
    if (read_pack(pack_of(frame, index))) {
      print_full_report(nowhere, model);
      accepted++;
    } else {
      ASSERT_THAT(said, HasSubstr("mpitap: ")) << round;
    }
  }
  fclose(nowhere);
  EXPECT_THAT(accepted, testing::AllOf(testing::Gt(rounds / 20), testing::Lt(rounds / 2)));
}

}  // namespace

#endif
