#include "cli/read/process.h"

#include <math.h>
#include <string.h>

#define BY_ID(vector, id) ((id) < (vector).count ? (vector).items[id] : NULL)

const char *rank_state_name(rank_state state) {
  static const char *const names[] = {"running", "finished", "aborted", "died"};
  return names[state];
}

const char *binding_name(call_binding binding) {
  static const char *const names[] = {"c", "cxx", "fortran", "f08"};
  return binding < COUNT_OF(names) ? names[binding] : "unknown";
}

static int compare_thread(const void *number, const void *thread) {
  return COMPARE(*(const uint32_t *)number, ((const thread_view *)thread)->number);
}

const thread_view *process_thread(const process_view *process, uint32_t number) {
  if (!process->threads.count) return NULL;
  return bsearch(&number, process->threads.items, process->threads.count, sizeof(thread_view),
                 compare_thread);
}

const name_record *process_name(const process_view *process, uint32_t id) {
  return BY_ID(process->names, id);
}

const group_record *process_group(const process_view *process, uint32_t id) {
  return BY_ID(process->groups, id);
}

const communicator_record *process_communicator(const process_view *process, uint32_t id) {
  return BY_ID(process->communicators, id);
}

const site_record *thread_site(const thread_view *thread, uint32_t id) {
  return BY_ID(thread->sites, id);
}

const region_record *thread_region(const thread_view *thread, uint32_t id) {
  return BY_ID(thread->regions, id);
}

const char *process_setting(const process_view *process, const char *name) {
  size_t length = strlen(name);
  VECTOR_EACH (setting, process->settings) {
    if (!strncmp(*setting, name, length) && (*setting)[length] == '=') return *setting + length + 1;
  }
  return NULL;
}

const function_record *process_function(const process_view *process, uint32_t id) {
  static const function_record unknown = {.id = NO_ID, .kind = FUNCTION_OTHER, .name = "(unknown)"};
  const function_record *const *first = process->functions.items;
  if (!process->functions.count) return &unknown;
  /* Every analysis asks this of every site, so it is worth a search without calls or branches. */
  for (size_t count = process->functions.count; count > 1; count -= count / 2)
    first += first[count / 2]->id <= id ? count / 2 : 0;
  return (*first)->id == id ? *first : &unknown;
}

const char *process_name_text(const process_view *process, uint32_t id) {
  const name_record *name = process_name(process, id);
  if (!name || (name->flags & NAME_UNCONFIRMED)) return NULL;
  if (!name->routine) return name->text;
  const code_place *place = symbols_resolve(process->node->run->symbols,
                                            process_frame(process, name->routine), FRAME_ENTRY);
  return place->routine ? place->routine : place->position;
}

uint64_t process_precedence(const process_view *process) {
  const process_record *record = &process->record;
  return (uint64_t)!record->window_opened_at << 63 |
         (uint64_t) !!(record->flags & PROCESS_WITHOUT_MPI) << 62 | process->node->index << 32 |
         process->number;
}

int group_size(const group_record *group) {
  int size = 0;
  for (uint32_t i = 0; i < group->run_count; i++) size += group->runs[i].count;
  return size;
}

int group_rank(const group_record *group, int index) {
  for (uint32_t i = 0; index >= 0 && i < group->run_count; index -= group->runs[i++].count) {
    const rank_run *members = &group->runs[i];
    if (index >= members->count) continue;
    return members->first == RANK_UNKNOWN ? RANK_UNKNOWN : members->first + members->stride * index;
  }
  return RANK_UNKNOWN;
}

code_frame process_frame(const process_view *process, code_frame frame) {
  uint32_t id = FRAME_MODULE(frame);
  if (id == NO_ID) return frame;
  uint32_t number = id < process->modules.count ? process->modules.items[id] : NO_ID;
  return number == NO_ID ? 0 : (code_frame)(number + 1) << 48 | FRAME_OFFSET(frame);
}

size_t site_frame_count(const site_record *site) {
  return (site->header.size - sizeof *site) / sizeof(code_frame);
}

const code_place *process_place(const process_view *process, code_frame frame) {
  return symbols_resolve(process->node->run->symbols, process_frame(process, frame), FRAME_RETURN);
}

const code_place *site_place(const process_view *process, const site_record *site) {
  return process_place(process, site_frame_count(site) ? site->frames[0] : 0);
}

int64_t process_wall_ns(const process_view *process, uint64_t ticks) {
  const clock_anchor *anchor = &process->record.first_anchor;
  double later_ns = (double)(int64_t)(ticks - anchor->ticks) * process->seconds_per_tick * 1e9;
  /* A damaged record may hold any number, so nothing here may overflow. */
  return (int64_t)((uint64_t)anchor->wall_ns +
                   (uint64_t)llround(fmax(-1e18, fmin(later_ns, 1e18))));
}

uint64_t process_last_clock(const process_view *process) {
  const process_record *record = &process->record;
  uint64_t last = record->off_at ? record->off_at : process->last_known_at;
  return last > record->off_ticks ? last - record->off_ticks : 0;
}
