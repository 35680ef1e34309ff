#include "cli/read/records.h"

#include <stddef.h>
#include <string.h>

/* For each type that this reader knows: its least size, and where its string starts, if it has one.
 */
static const struct {
  uint32_t size, text;
} layouts[] = {
    [RECORD_PROCESS] = {sizeof(process_record), 0},
    [RECORD_TEXT] = {sizeof(text_record), offsetof(text_record, text)},
    [RECORD_NOTE] = {sizeof(note_record), offsetof(note_record, text)},
    [RECORD_ANCHOR] = {sizeof(anchor_record), 0},
    [RECORD_MODULE] = {sizeof(module_record), offsetof(module_record, path)},
    [RECORD_FUNCTION] = {sizeof(function_record), offsetof(function_record, name)},
    [RECORD_NAME] = {sizeof(name_record), offsetof(name_record, text)},
    [RECORD_GROUP] = {sizeof(group_record), 0},
    [RECORD_COMMUNICATOR] = {sizeof(communicator_record), 0},
    [RECORD_REQUEST] = {sizeof(request_record), 0},
    [RECORD_THREAD] = {sizeof(thread_record), 0},
    [RECORD_SITE] = {sizeof(site_record), 0},
    [RECORD_SIZE] = {sizeof(size_record), 0},
    [RECORD_PEER] = {sizeof(peer_record), 0},
    [RECORD_TEAM] = {sizeof(team_record), 0},
    [RECORD_REGION] = {sizeof(region_record), 0},
};

/* Far more than there are settings, and few enough to search one by one. */
enum { MOST_SETTINGS = 256 };

/* The record at `offset` in a block, or NULL if it is not whole. */
static const record_header *record_at(const file_block *piece, size_t offset) {
  size_t room = piece->header.used - offset;
  if (room < sizeof(record_header)) return NULL;
  const record_header *record = (const void *)(piece->records + offset);
  if (record->size < sizeof *record || record->size % 8 != 0 || record->size > room) return NULL;
  if (record->type == 0) return NULL;
  if (record->type >= COUNT_OF(layouts)) return record;
  if (record->size < layouts[record->type].size) return NULL;
  size_t text = layouts[record->type].text;
  return !text || memchr((const char *)record + text, '\0', record->size - text) ? record : NULL;
}

/* Appends a record to a vector by id. False if it is not the next. */
#define ADD_BY_ID(vector, type, record) \
  (((const type *)(record))->id == (vector).count && (*VECTOR_ADD(vector) = (record), true))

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
    case TEXT_SETTING: return add_setting(process, record->text);
    default: return true;
  }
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

static bool add_module(process_view *process, const module_record *module, symbols *known) {
  if (module->id != process->modules.count) return false;
  *VECTOR_ADD(process->modules) = symbols_add_module(known, module);
  return true;
}

static bool add_process_record(process_view *process, const void *record, symbols *known) {
  switch (((const record_header *)record)->type) {
    case RECORD_TEXT: return add_text(process, record);
    case RECORD_NOTE: *VECTOR_ADD(process->notes) = record; return true;
    case RECORD_ANCHOR: *VECTOR_ADD(process->anchors) = record; return true;
    case RECORD_MODULE: return add_module(process, record, known);
    case RECORD_FUNCTION: *VECTOR_ADD(process->functions) = record; return true;
    case RECORD_NAME: return ADD_BY_ID(process->names, name_record, record);
    case RECORD_GROUP: return is_group(record) && ADD_BY_ID(process->groups, group_record, record);
    case RECORD_COMMUNICATOR: return ADD_BY_ID(process->communicators, communicator_record, record);
    case RECORD_REQUEST:
      if (((const request_record *)record)->kind != REQUEST_NONE)
        *VECTOR_ADD(process->requests) = record;
      return true;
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
      if (((const size_record *)record)->size_class > 64) return false;
      *VECTOR_ADD(thread->sizes) = record;
      return true;
    case RECORD_PEER: *VECTOR_ADD(thread->peers) = record; return true;
    case RECORD_TEAM: *VECTOR_ADD(thread->teams) = record; return true;
    default: return true;
  }
}

/* Adds a block's records to `thread`, or if that is NULL to the process. */
static void add_records(process_view *process, thread_view *thread, const file_block *piece,
                        symbols *known) {
  for (size_t offset = 0; offset < piece->header.used;) {
    const record_header *record = record_at(piece, offset);
    if (!record) {
      process->damaged = true;
      return;
    }
    if (!(thread ? add_thread_record(thread, record) : add_process_record(process, record, known)))
      process->damaged = true;
    offset += record->size;
  }
}

/* The record of `type` that begins a process's or a thread's first block, or NULL. */
static const void *opening_record(const file_block *first, record_type type) {
  if (first->header.kind != BLOCK_RECORDS || first->header.sequence != 0) return NULL;
  const record_header *record = record_at(first, 0);
  return record && record->type == type ? record : NULL;
}

/* `blocks` have one owner and one kind. */
static void add_stream(process_view *process, const file_block *blocks, size_t count,
                       symbols *known) {
  uint32_t number = blocks->header.thread;
  thread_view *thread = NULL;
  if (blocks->header.kind == BLOCK_TRACE) {
    thread = (thread_view *)process_thread(process, number);
  } else if (number != NO_ID && opening_record(blocks, RECORD_THREAD)) {
    thread = VECTOR_ADD(process->threads);
    thread->number = number;
    thread->record_offset = blocks->offset;
    memcpy(&thread->record, blocks->records, sizeof thread->record);
  }
  if (!thread && (number != NO_ID || blocks->header.kind == BLOCK_TRACE)) {
    /* An empty block is all that a thread leaves if it is killed as it begins. */
    process->damaged |= count > 1 || blocks->header.used > 0 || blocks->cut;
    return;
  }
  for (size_t i = 0; i < count; i++) {
    const file_block *piece = &blocks[i];
    bool broken = piece->header.sequence != i || piece->cut;
    process->damaged |= broken;
    if (piece->header.kind == BLOCK_RECORDS) {
      add_records(process, thread, piece, known);
    } else if (broken) {
      thread->trace_cut = true;
      return;
    } else {
      *VECTOR_ADD(thread->trace) = (trace_block){piece->offset, piece->header.used};
    }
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

bool records_index(process_view *process, const file_block *blocks, size_t count, symbols *known) {
  const process_record *record = opening_record(blocks, RECORD_PROCESS);
  if (blocks->header.thread != NO_ID || !is_process(record)) return false;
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
    add_stream(process, blocks + first, end - first, known);
  }
  VECTOR_SORT(process->functions, by_function_id);
  return true;
}

void records_free(process_view *process) {
  VECTOR_EACH (thread, process->threads) {
    free((void *)thread->sites.items);
    free((void *)thread->regions.items);
    free((void *)thread->sizes.items);
    free((void *)thread->peers.items);
    free((void *)thread->teams.items);
    free(thread->trace.items);
  }
  free(process->threads.items);
  free((void *)process->settings.items);
  free((void *)process->notes.items);
  free((void *)process->anchors.items);
  free(process->modules.items);
  free((void *)process->functions.items);
  free((void *)process->names.items);
  free((void *)process->groups.items);
  free((void *)process->communicators.items);
  free((void *)process->requests.items);
}
