#include "cli/formats/export/describe.h"

#include "cli/analyse/paths.h"
#include "cli/support/text.h"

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

char *communicator_label(const trace_communicator *communicator) {
  if (communicator->name && communicator->name[0]) return text_for_terminal(communicator->name);
  return format_text("#%u", communicator->id);
}

char *site_label(const trace_site *site) {
  char *position =
      call_position(site->places[0], (caller_list){site->places + 1, site->place_count - 1});
  char *label = text_for_terminal(position);
  free(position);
  return label;
}

size_t detail_fields(const trace_detail *detail, detail_field fields[MOST_DETAIL_FIELDS]) {
  detail_kind kind = detail->kind;
  size_t count = 0;
  if (kind == DETAIL_COLLECTIVE || kind == DETAIL_ICOLLECTIVE || kind == DETAIL_TRANSFER) {
    if (kind != DETAIL_TRANSFER && detail->peer >= 0)
      fields[count++] = (detail_field){FIELD_ROOT, detail->peer, NULL};
    fields[count++] = (detail_field){FIELD_BYTES, (int64_t)detail->bytes, NULL};
    fields[count++] = (detail_field){FIELD_BYTES_RECEIVED, (int64_t)detail->bytes_received, NULL};
    return count;
  }
  const char *stand_in = detail->peer == RANK_ANY ? "any" : detail->peer < 0 ? "unknown" : NULL;
  fields[count++] = (detail_field){FIELD_PEER, detail->peer, stand_in};
  fields[count++] = (detail_field){FIELD_TAG, detail->tag, detail->tag == TAG_ANY ? "any" : NULL};
  if (kind != DETAIL_POST && kind != DETAIL_PROBED)
    fields[count++] = (detail_field){FIELD_BYTES, (int64_t)detail->bytes, NULL};
  return count;
}

const char *const field_names[FIELD_KINDS] = {"peer", "root", "tag", "bytes", "bytes_received"};
