#include "cli/read/records.h"

#include <string.h>

#include "cli/read/layouts.h"
#include "cli/read/samples.h"

/* Far more than there are settings, and few enough to search one by one. */
enum { MOST_SETTINGS = 256 };

/* The record at `offset` in a block, or NULL if it is not whole. */
static const record_header *record_at(const file_block *piece, size_t offset) {
  size_t room = piece->header.used - offset;
  if (room < sizeof(record_header)) return NULL;
  const record_header *record = (const void *)(piece->records + offset);
  if (record->size < sizeof *record || record->size % 8 != 0 || record->size > room) return NULL;
  return record->type ? record : NULL;
}

/* Whether a record's tail is a whole string. */
static bool has_text(const record_header *record) {
  size_t tail_at = record_layouts[record->type].tail_at;
  return memchr((const char *)record + tail_at, '\0', record->size - tail_at);
}

/* Appends a record to a vector, and is true. */
#define ADD(vector, record) (*VECTOR_ADD(vector) = (record), true)

/* Appends a record to a vector by id. False if it is not the next. */
#define ADD_BY_ID(vector, type, record) \
  (((const type *)(record))->id == (vector).count && ADD(vector, record))

static bool add_setting(process_view *process, const char *text) {
  size_t name = strcspn(text, "=");
  if (!text[name]) return false;
  VECTOR_EACH (setting, process->settings) {
    if (strncmp(*setting, text, name + 1) != 0) continue;
    *setting = text;
    return true;
  }
  if (process->settings.count == MOST_SETTINGS) return false;
  *VECTOR_ADD(process->settings) = text;
  return true;
}

static bool add_text(process_view *process, const text_record *record) {
  switch (record->key) {
    case TEXT_PROGRAM: process->program = record->text; return true;
    case TEXT_COMMAND: process->command = record->text; return true;
    case TEXT_COMPONENT: process->component = record->text[0] ? record->text : NULL; return true;
    case TEXT_MPI: process->mpi = record->text; return true;
    case TEXT_VERSION: process->version = record->text; return true;
    case TEXT_SKIPPED: process->skipped = record->text; return true;
    case TEXT_SETTING: return add_setting(process, record->text);
  }
  RUN_WARN_SKIPPED(process->node->run, "texts of kind %u", record->key);
  return true;
}

static bool is_rank(int64_t rank) { return rank >= 0 && rank < MOST_RANKS; }

static bool is_group(const group_record *group) {
  if (group->run_count > (group->header.size - sizeof *group) / sizeof(rank_run)) return false;
  int64_t members = 0;
  for (const rank_run *run = group->runs; run < group->runs + group->run_count; run++) {
    members += run->count;
    if (run->count < 0 || members > MOST_RANKS) return false;
    if (run->first == RANK_UNKNOWN || run->count == 0) continue;
    if (!is_rank(run->first) || !is_rank(run->first + (int64_t)run->stride * (run->count - 1)))
      return false;
  }
  return true;
}

static bool add_process_record(process_view *process, const void *record) {
  switch (((const record_header *)record)->type) {
    case RECORD_TEXT: return has_text(record) && add_text(process, record);
    case RECORD_NOTE: return has_text(record) && ADD(process->notes, record);
    case RECORD_ANCHOR: return ADD(process->anchors, record);
    case RECORD_MODULE:
      return has_text(record) && ((const module_record *)record)->id == process->modules.count &&
             ADD(process->modules, symbols_add_module(process->node->run->symbols, record));
    case RECORD_FUNCTION: return has_text(record) && ADD(process->functions, record);
    case RECORD_NAME: return has_text(record) && ADD_BY_ID(process->names, name_record, record);
    case RECORD_GROUP: return is_group(record) && ADD_BY_ID(process->groups, group_record, record);
    case RECORD_COMMUNICATOR: return ADD_BY_ID(process->communicators, communicator_record, record);
    case RECORD_SAMPLER: process->sampler = record; return true;
    case RECORD_SAMPLE:
      return sample_frame_count(record) - 1 < MOST_SAMPLE_FRAMES && ADD(process->samples, record);
    case RECORD_USAGE: process->usage = record; return true;
    case RECORD_INTERVALS: process->intervals = record; return true;
    case RECORD_STEPS: process->steps = record; return true;
    case RECORD_REQUEST:
      return ((const request_record *)record)->kind == REQUEST_NONE ||
             ADD(process->requests, record);
    default: return true;
  }
}

static bool add_thread_record(thread_view *thread, const void *record) {
  const region_record *region = record;
  switch (((const record_header *)record)->type) {
    case RECORD_SITE:
      return site_frame_count(record) <= MOST_FRAMES &&
             ADD_BY_ID(thread->sites, site_record, record);
    case RECORD_REGION:
      return (region->id == 0 || region->parent < region->id) &&
             ADD_BY_ID(thread->regions, region_record, record);
    case RECORD_SIZE:
      return ((const size_record *)record)->size_class <= 64 && ADD(thread->sizes, record);
    case RECORD_PEER: return ADD(thread->peers, record);
    case RECORD_TEAM: return ADD(thread->teams, record);
    default: return true;
  }
}

/* Adds a block's records to `thread`, or if that is NULL to the process. */
static void add_records(layout_set *layouts, thread_view *thread, const file_block *piece) {
  process_view *process = layouts->process;
  for (size_t offset = 0; offset < piece->header.used;) {
    const record_header *stored = record_at(piece, offset);
    const record_header *record = stored ? layouts_translate(layouts, stored) : NULL;
    if (!record ||
        !(thread ? add_thread_record(thread, record) : add_process_record(process, record)))
      process->damaged = true;
    if (!record) return;
    offset += stored->size;
  }
}

/* The record of `type` that begins a process's or a thread's first block, or NULL. */
static const void *opening_record(layout_set *layouts, const file_block *first, record_type type) {
  if (first->header.kind != BLOCK_RECORDS || first->header.sequence != 0) return NULL;
  const record_header *record = record_at(first, 0);
  return record && record->type == type ? layouts_translate(layouts, record) : NULL;
}

static thread_view *add_thread(layout_set *layouts, const file_block *first) {
  const thread_record *record = opening_record(layouts, first, RECORD_THREAD);
  if (!record) return NULL;
  size_t stored = layouts->stored[RECORD_THREAD].counters_at;
  thread_view *thread = VECTOR_ADD(layouts->process->threads);
  *thread = (thread_view){.number = first->header.thread,
                          *record,
                          first->offset,
                          stored < sizeof *record ? stored : sizeof *record};
  return thread;
}

/* `blocks` have one owner and one kind. */
static void add_stream(layout_set *layouts, const file_block *blocks, size_t count) {
  process_view *process = layouts->process;
  uint32_t number = blocks->header.thread, first = 0;
  bool is_trace = blocks->header.kind == BLOCK_TRACE;
  thread_view *thread = is_trace          ? (thread_view *)process_thread(process, number)
                        : number != NO_ID ? add_thread(layouts, blocks)
                                          : NULL;
  if (!thread && (number != NO_ID || is_trace)) {
    /* An empty block is all that a thread leaves if it is killed as it begins. */
    process->damaged |= count > 1 || blocks->header.used > 0 || blocks->cut;
    return;
  }
  if (is_trace && (process->record.flags & PROCESS_KEEPS_LAST)) first = blocks->header.sequence;
  if (first > 0) thread->trace_starts_late = true;
  for (size_t i = 0; i < count; i++) {
    const file_block *piece = &blocks[i];
    bool broken = piece->header.sequence != first + i || piece->cut;
    process->damaged |= broken;
    if (!is_trace) {
      add_records(layouts, thread, piece);
    } else if (broken) {
      thread->trace_cut = true;
      return;
    } else {
      *VECTOR_ADD(thread->trace) =
          (trace_block){piece->offset, piece->header.used, piece->header.sequence};
    }
  }
}

/* They follow the record that opens the block. */
static void add_layouts(layout_set *layouts, const file_block *first) {
  const record_header *record = first->header.kind == BLOCK_RECORDS ? record_at(first, 0) : NULL;
  for (size_t offset = 0; record && (offset == 0 || record->type == RECORD_LAYOUT);) {
    if (offset > 0 && !layouts_add(layouts, (const layout_record *)record))
      layouts->process->damaged = true;
    record = record_at(first, offset += record->size);
  }
}

static int by_function_id(const void *a, const void *b) {
  return COMPARE((*(const function_record *const *)a)->id,
                 (*(const function_record *const *)b)->id);
}

static bool is_process(const process_record *record) {
  return record && record->rank < MOST_RANKS && record->world_size >= 0 &&
         record->world_size <= MOST_RANKS && record->state <= PROCESS_EXITED;
}

bool records_index(process_view *process, const file_block *blocks, size_t count) {
  layout_set layouts;
  layouts_start(&layouts, process);
  add_layouts(&layouts, blocks);
  const process_record *record = opening_record(&layouts, blocks, RECORD_PROCESS);
  if (blocks->header.thread != NO_ID || !is_process(record)) {
    records_free(process);
    return false;
  }
  process->number = blocks->header.process;
  process->record = *record;
  process->record_offset = blocks->offset;
  if (record->rank < 0) process->record.rank = RANK_UNKNOWN;
  process->rank = record->rank < 0 ? 0 : record->rank;
  process->program = process->command = process->mpi = process->version = "";

  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && blocks[end].header.kind == blocks[first].header.kind &&
           blocks[end].header.thread == blocks[first].header.thread)
      end++;
    add_stream(&layouts, blocks + first, end - first);
  }
  VECTOR_SORT(process->functions, by_function_id);
  return true;
}

void records_free(process_view *process) {
  VECTOR_EACH (thread, process->threads) {
    FREE_ALL(thread->sites.items, thread->regions.items, thread->sizes.items, thread->peers.items,
             thread->teams.items, thread->trace.items);
  }
  FREE_ALL(process->threads.items, process->settings.items, process->notes.items,
           process->anchors.items, process->modules.items, process->functions.items,
           process->names.items, process->groups.items, process->communicators.items,
           process->requests.items, process->samples.items);
  VECTOR_EACH (record, process->rewritten) free(*record);
  free((void *)process->rewritten.items);
}
