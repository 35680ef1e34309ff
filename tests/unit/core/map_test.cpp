#include <gtest/gtest.h>

#include <random>
#include <unordered_map>

extern "C" {
#include "core/base/map.h"
}

TEST(Map, AgreesWithTheStandardOneUnderRandomChanges) {
  std::mt19937_64 random(1);
  std::unordered_map<uint64_t, void *> expected;
  map table{};
  for (uintptr_t step = 1; step <= 50000; step++) {
    uint64_t key = random() % 500;
    void *present = expected.count(key) ? expected[key] : nullptr;
    ASSERT_EQ(map_get(&table, key), present);
    if (random() % 2) {
      ASSERT_TRUE(map_put(&table, key, expected[key] = reinterpret_cast<void *>(step)));
    } else {
      ASSERT_EQ(map_remove(&table, key), present);
      expected.erase(key);
    }
    ASSERT_EQ(table.count, expected.size());
  }
  map_clear(&table);
}
