#include "cli/read/layouts.h"

#include <stddef.h>
#include <string.h>

/* These numbers are frozen. No later release writes fewer bytes of fields than `counters_at`. */
static const record_layout version_1[MOST_RECORD_TYPES] = {
    [RECORD_PROCESS] = {344, 352, "process own_ticks"},
    [RECORD_TEXT] = {12, 12, "text"},
    [RECORD_NOTE] = {16, 16, "note"},
    [RECORD_ANCHOR] = {32, 32, "anchor"},
    [RECORD_MODULE] = {72, 72, "module"},
    [RECORD_FUNCTION] = {16, 16, "function"},
    [RECORD_NAME] = {24, 24, "name"},
    [RECORD_GROUP] = {16, 16, "group"},
    [RECORD_COMMUNICATOR] = {56, 56, "communicator"},
    [RECORD_REQUEST] = {48, 48, "request"},
    [RECORD_THREAD] = {88, 88, "thread"},
    [RECORD_SITE] = {16, 56, "site calls ticks bytes_sent bytes_received failed_polls"},
    [RECORD_SIZE] = {16, 32, "size calls ticks"},
    [RECORD_PEER] = {16, 56,
                     "peer messages_sent bytes_sent messages_received bytes_received ticks"},
    [RECORD_TEAM] = {16, 24, "team ticks"},
    [RECORD_REGION] = {24, 56, "region calls ticks mpi_ticks opened"},
};

/* Loops over the counters in a layout's `names`, with `word` at the blank before each. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `word` is declared here. */
#define EACH_COUNTER(word, names) \
  for (const char *word = strchr(names, ' '); word; word = strchr(word + 1, ' '))
/* NOLINTEND(bugprone-macro-parentheses) */

static int word_length(const char *word) { return (int)strcspn(word, " "); }

static int place_of_counter(const char *names, const char *wanted) {
  int place = 0, length = word_length(wanted);
  EACH_COUNTER (word, names) {
    if (word_length(word + 1) == length && !memcmp(word + 1, wanted, (size_t)length)) return place;
    place++;
  }
  return -1;
}

static bool is_known(uint32_t type) { return type < RECORD_TYPES && record_layouts[type].names; }

static void compare_with_own(layout_set *layouts, uint32_t type) {
  const record_layout *stored = &layouts->stored[type], *own = &record_layouts[type];
  layouts->process->lacks_counters[type] = 0;
  layouts->differs[type] = !stored->names || stored->counters_at != own->counters_at ||
                           strcmp(stored->names, own->names) != 0;
  if (!layouts->differs[type] || !stored->names) return;
  unsigned index = 0;
  EACH_COUNTER (word, own->names) {
    int place = place_of_counter(stored->names, word + 1);
    layouts->process->lacks_counters[type] |= (uint32_t)(place < 0) << index;
    layouts->counter_places[type][index++] = (int16_t)place;
  }
  EACH_COUNTER (word, stored->names) {
    if (place_of_counter(own->names, word + 1) < 0)
      RUN_WARN_SKIPPED(layouts->process->node->run, "the counter '%.*s' of each %.*s",
                       word_length(word + 1), word + 1, word_length(own->names), own->names);
  }
}

void layouts_start(layout_set *layouts, process_view *process) {
  layouts->process = process;
  layouts->last_skipped = 0;
  memcpy(layouts->stored, version_1, sizeof version_1);
  for (uint32_t type = 0; type < RECORD_TYPES; type++) {
    if (is_known(type)) compare_with_own(layouts, type);
  }
}

bool layouts_add(layout_set *layouts, const layout_record *record) {
  size_t room = record->header.size, counters = 0;
  if (room < sizeof *record || record->type >= MOST_RECORD_TYPES ||
      !memchr(record->names, '\0', room - offsetof(layout_record, names)))
    return false;
  EACH_COUNTER (word, record->names) counters++;
  if (record->counters_at < sizeof(record_header) ||
      record->counters_at < version_1[record->type].counters_at || counters > UINT8_MAX ||
      record->counters_at + 8 * counters != record->tail_at)
    return false;
  layouts->stored[record->type] =
      (record_layout){record->counters_at, record->tail_at, record->names};
  if (is_known(record->type)) compare_with_own(layouts, record->type);
  return true;
}

static void warn_of_type(layout_set *layouts, uint32_t type) {
  if (type == RECORD_PRIVATE || type == RECORD_LAYOUT || type == layouts->last_skipped) return;
  layouts->last_skipped = type;
  run *source = layouts->process->node->run;
  const char *names = type < MOST_RECORD_TYPES ? layouts->stored[type].names : NULL;
  if (names)
    RUN_WARN_SKIPPED(source, "records of the kind '%.*s'", word_length(names), names);
  else
    RUN_WARN_SKIPPED(source, "records of kind %u", type);
}

static const record_header *rewrite(layout_set *layouts, const record_header *record) {
  const record_layout *stored = &layouts->stored[record->type],
                      *own = &record_layouts[record->type];
  const char *from = (const char *)record;
  size_t tail = record->size - stored->tail_at, size = (own->tail_at + tail + 7) / 8 * 8;
  char *to = *VECTOR_ADD(layouts->process->rewritten) = allocate(size, 1);
  memcpy(to, from, own->counters_at < stored->counters_at ? own->counters_at : stored->counters_at);
  for (size_t index = 0; own->counters_at + 8 * index < own->tail_at; index++) {
    ptrdiff_t place = layouts->counter_places[record->type][index];
    if (place >= 0)
      memcpy(to + own->counters_at + 8 * index, from + stored->counters_at + 8 * place, 8);
  }
  memcpy(to + own->tail_at, from + stored->tail_at, tail);
  ((record_header *)to)->size = (uint32_t)size;
  return (const record_header *)to;
}

const record_header *layouts_translate(layout_set *layouts, const record_header *record) {
  if (!is_known(record->type)) {
    warn_of_type(layouts, record->type);
    return record;
  }
  const record_layout *stored = &layouts->stored[record->type];
  if (!stored->names || record->size < stored->tail_at) return NULL;
  return layouts->differs[record->type] ? rewrite(layouts, record) : record;
}
