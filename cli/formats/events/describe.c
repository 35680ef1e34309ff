#include "cli/formats/events/describe.h"

#include "cli/analyse/paths.h"

const char *detail_name(const trace_detail *detail) {
  switch (detail->kind) {
    case DETAIL_SEND:
    case DETAIL_ISEND: return "send";
    case DETAIL_RECEIVE:
    case DETAIL_RECEIVED: return "receive";
    case DETAIL_POST: return "post";
    case DETAIL_COLLECTIVE:
    case DETAIL_ICOLLECTIVE: return "collective";
    case DETAIL_PROBED: return "probe";
    case DETAIL_TRANSFER: return "transfer";
    default: return NULL;
  }
}

export_labels labels_create(const timeline *line) {
  export_labels labels = {0};
  VECTOR_EACH (site, line->sites) {
    caller_list callers = {(*site)->places + 1, (*site)->place_count - 1};
    *VECTOR_ADD(labels.sites) = text_made_safe(call_position((*site)->places[0], callers));
  }
  VECTOR_EACH (region, line->regions) *VECTOR_ADD(labels.regions) = text_for_terminal(region->name);
  VECTOR_EACH (each, line->communicators) {
    const char *name = (*each)->name;
    *VECTOR_ADD(labels.communicators) =
        name && *name ? text_for_terminal(name) : format_text("#%u", (*each)->id);
  }
  return labels;
}

void labels_free(export_labels *labels) {
  text_list_free(&labels->sites);
  text_list_free(&labels->regions);
  text_list_free(&labels->communicators);
}

const char *recorder_event_name(event_kind kind) {
  if (kind == EVENT_OWN) return "mpitap writing";
  return kind == EVENT_PAUSE ? "recording off" : "recording on";
}

size_t detail_fields(const trace_detail *detail, detail_field fields[MOST_DETAIL_FIELDS]) {
  detail_kind kind = detail->kind;
  size_t count = 0;
  if (kind == DETAIL_COLLECTIVE || kind == DETAIL_ICOLLECTIVE || kind == DETAIL_TRANSFER) {
    if (kind != DETAIL_TRANSFER && detail->peer >= 0)
      fields[count++] = (detail_field){"root", detail->peer, NULL};
    fields[count++] = (detail_field){"bytes", (int64_t)detail->bytes, NULL};
    fields[count++] = (detail_field){"bytes_received", (int64_t)detail->bytes_received, NULL};
    return count;
  }
  const char *stand_in = detail->peer == RANK_ANY ? "any" : detail->peer < 0 ? "unknown" : NULL;
  fields[count++] = (detail_field){"peer", detail->peer, stand_in};
  fields[count++] = (detail_field){"tag", detail->tag, detail->tag == TAG_ANY ? "any" : NULL};
  if (kind != DETAIL_POST && kind != DETAIL_PROBED)
    fields[count++] = (detail_field){"bytes", (int64_t)detail->bytes, NULL};
  return count;
}
