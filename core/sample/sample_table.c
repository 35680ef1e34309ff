#include "core/sample/sample_table.h"

#include <string.h>

#include "core/base/map.h"
#include "core/store/modules.h"
#include "core/store/process.h"

/* Beyond the first limit a new stack keeps only its innermost frame. */
enum { STACK_QUOTA = 3 << 20, SAMPLE_QUOTA = 4 << 20, MOST_CACHED_ADDRESSES = 1 << 15 };

static size_t table_bytes;

static code_frame frame_of(uintptr_t address) {
  static map frames;
  static uint64_t unloads;
  if (unloads != modules_unload_count() || frames.count >= MOST_CACHED_ADDRESSES)
    map_clear(&frames);
  unloads = modules_unload_count();
  code_frame frame = (uintptr_t)map_get(&frames, address);
  if (frame) return frame;
  frame = modules_frame((const void *)address);
  if (FRAME_MODULE(frame) != NO_ID) map_put(&frames, address, (void *)frame);
  return frame;
}

/* Null if there is no room. */
static sample_record *record_for(const raw_sample *sample, const code_frame *frames,
                                 uint32_t depth) {
  static map records;
  size_t size = depth * sizeof *frames;
  uint64_t key = hash_bytes((uint64_t)sample->thread << 32 | sample->region, frames, size);
  sample_record *record = map_get(&records, key);
  if (record) return record;
  if (depth > 1 && table_bytes >= STACK_QUOTA) {
    process_note(NULL, "the table of stacks was full, so some samples lack their callers");
    return record_for(sample, frames, 1);
  }
  if (table_bytes >= SAMPLE_QUOTA) return NULL;
  record = store_record(&process_arena, RECORD_SAMPLE, sizeof *record + size);
  if (!record || !map_put(&records, key, record)) return NULL;
  if (sample->thread <= UINT16_MAX) {
    record->thread = (uint16_t)sample->thread;
    record->region = (uint16_t)sample->region;
  }
  memcpy(record->frames, frames, size);
  store_publish(&process_arena);
  table_bytes += record->header.size;
  return record;
}

static void keep_as_latest(sampler_record *totals, const code_frame *frames, uint32_t depth) {
  for (uint32_t index = LATEST_FRAMES; index-- > 0;)
    POKE(totals->latest[index], index < depth ? frames[index] : totals->latest[index - depth]);
}

/* False if there is no room. */
static bool add_work(sampler_record *totals, const raw_sample *sample, thread_role role) {
  code_frame frames[MOST_SAMPLE_FRAMES];
  for (uint32_t index = 0; index < sample->depth; index++)
    frames[index] = frame_of(sample->addresses[index]);
  if (role == ROLE_MAIN) {
    keep_as_latest(totals, frames, sample->depth);
    totals->latest_at = sample->at;
  }
  sample_record *record = record_for(sample, frames, sample->depth);
  if (!record) return false;
  if (!record->cpu_ns) record->samples = 0; /* the counters were restarted */
  record->samples += record->samples < UINT32_MAX;
  record->cpu_ns += sample->cpu_ns;
  return true;
}

void sample_table_add(sampler_record *totals, const raw_sample *sample, thread_role role) {
  bool counts = sample->recording && sample->at >= this_process->discarded_at && role != ROLE_MPI;
  if (counts && role == ROLE_MAIN) {
    totals->main_samples++;
    *(sample->in_mpi ? &totals->main_mpi_ns : &totals->main_outside_ns) += sample->cpu_ns;
  }
  if (counts && sample->in_recorder) {
    totals->recorder_samples++;
    totals->recorder_ns += sample->cpu_ns;
  }
  bool is_work = counts && !sample->in_mpi && !sample->in_recorder;
  if (is_work && !add_work(totals, sample, role)) return;
  if (process_is_recording()) totals->sampled_ns += sample->cpu_ns;
}
