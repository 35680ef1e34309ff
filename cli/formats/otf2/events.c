#if HAVE_OTF2
#include "cli/formats/otf2/events.h"

#include "cli/trace/linked_table.h"
#include "cli/trace/match.h"

/* A request whose start is in the archive. */
typedef struct open_request {
  table_link link;
  trace_detail start;
} open_request;

typedef struct event_writer {
  definitions *known;
  const bool *failed;
  OTF2_AttributeList *attributes;
  OTF2_EvtWriter **threads; /* by index in the process */
  OTF2_EvtWriter *out;      /* that of the present event */
  linked_table requests;
} event_writer;

#define SAME(name) [OPERATION_##name] = OTF2_COLLECTIVE_OP_##name

static const OTF2_CollectiveOp collectives[] = {
    SAME(BARRIER),   SAME(BCAST),          SAME(GATHER),
    SAME(GATHERV),   SAME(SCATTER),        SAME(SCATTERV),
    SAME(ALLGATHER), SAME(ALLGATHERV),     SAME(ALLTOALL),
    SAME(ALLTOALLV), SAME(ALLTOALLW),      SAME(ALLREDUCE),
    SAME(REDUCE),    SAME(REDUCE_SCATTER), SAME(REDUCE_SCATTER_BLOCK),
    SAME(SCAN),      SAME(EXSCAN),         [OPERATION_CREATE] = OTF2_COLLECTIVE_OP_CREATE_HANDLE};

static uint32_t peer_of(const event_writer *writer, const trace_detail *detail) {
  return peer_in_communicator(writer->known, detail->membership, detail->peer);
}

static OTF2_CollectiveRoot root_of(const event_writer *writer, const trace_detail *detail) {
  collective_shape shape = shape_of_operation(detail->tag);
  if (shape != SHAPE_ONE_TO_ALL && shape != SHAPE_ALL_TO_ONE) return OTF2_COLLECTIVE_ROOT_NONE;
  if (detail->membership->communicator->groups[1]) {
    if (detail->peer == detail->membership->process->rank) return OTF2_COLLECTIVE_ROOT_SELF;
    if (detail->peer == RANK_NONE) return OTF2_COLLECTIVE_ROOT_THIS_GROUP;
  }
  return peer_of(writer, detail);
}

/* Whether OTF2 has a record for it, and the archive has its partner. */
static bool is_exported(const event_writer *writer, const trace_detail *detail) {
  if (!detail->membership) return false;
  if (detail->kind == DETAIL_COLLECTIVE || detail->kind == DETAIL_ICOLLECTIVE)
    return detail->tag > OPERATION_NONE && detail->tag <= OPERATION_CREATE &&
           detail->tag != OPERATION_NEIGHBOR;
  return (detail->kind == DETAIL_POST && detail->peer == RANK_ANY) ||
         peer_of(writer, detail) != OTF2_UNDEFINED_UINT32;
}

/* ---- Requests ---- */

static void open_request_for(event_writer *writer, const trace_detail *detail) {
  open_request *request = allocate(1, sizeof *request);
  request->start = *detail;
  linked_add(&writer->requests, &request->link, (link_key){0, detail->request});
}

static void close_request(void *context, void *entry) {
  linked_remove(&((event_writer *)context)->requests, entry);
  free(entry);
}

/* False if the request's start is not in the archive, or `detail` does not end it. */
static bool take_request(event_writer *writer, const trace_detail *detail, trace_detail *start) {
  bool ends = detail->kind == DETAIL_RECEIVED ||
              (detail->kind == DETAIL_DONE && detail->number != OUTCOME_CANCEL_ASKED);
  open_request *request =
      ends ? linked_find(&writer->requests, (link_key){0, detail->request}) : NULL;
  if (!request) return false;
  *start = request->start;
  close_request(writer, request);
  return true;
}

/* ---- Calls ---- */

static void write_start(event_writer *writer, const trace_detail *detail, OTF2_TimeStamp time) {
  if (!is_exported(writer, detail)) return;
  OTF2_EvtWriter *out = writer->out;
  OTF2_CommRef communicator = communicator_of(writer->known, detail->membership);
  switch (detail->kind) {
    case DETAIL_SEND:
      OTF2_EvtWriter_MpiSend(out, NULL, time, peer_of(writer, detail), communicator,
                             (uint32_t)detail->tag, detail->bytes);
      return;
    case DETAIL_COLLECTIVE: OTF2_EvtWriter_MpiCollectiveBegin(out, NULL, time); return;
    case DETAIL_ISEND:
      OTF2_EvtWriter_MpiIsend(out, NULL, time, peer_of(writer, detail), communicator,
                              (uint32_t)detail->tag, detail->bytes, detail->request);
      break;
    case DETAIL_POST: OTF2_EvtWriter_MpiIrecvRequest(out, NULL, time, detail->request); break;
    case DETAIL_ICOLLECTIVE:
      OTF2_EvtWriter_NonBlockingCollectiveRequest(out, NULL, time, detail->request);
      break;
    default: return;
  }
  open_request_for(writer, detail);
}

static void write_done(event_writer *writer, const trace_detail *start, uint64_t outcome,
                       OTF2_TimeStamp time) {
  if (outcome == OUTCOME_CANCELLED)
    OTF2_EvtWriter_MpiRequestCancelled(writer->out, NULL, time, start->request);
  else if (start->kind == DETAIL_ISEND)
    OTF2_EvtWriter_MpiIsendComplete(writer->out, NULL, time, start->request);
  else if (start->kind == DETAIL_ICOLLECTIVE)
    OTF2_EvtWriter_NonBlockingCollectiveComplete(writer->out, NULL, time, collectives[start->tag],
                                                 communicator_of(writer->known, start->membership),
                                                 root_of(writer, start), start->bytes,
                                                 start->bytes_received, start->request);
}

static void write_finish(event_writer *writer, const trace_detail *detail, OTF2_TimeStamp time) {
  trace_detail start;
  bool started = take_request(writer, detail, &start);
  if (started && detail->kind == DETAIL_DONE) write_done(writer, &start, detail->number, time);
  if (!is_exported(writer, detail)) return;
  OTF2_CommRef communicator = communicator_of(writer->known, detail->membership);
  if (detail->kind == DETAIL_COLLECTIVE)
    OTF2_EvtWriter_MpiCollectiveEnd(writer->out, NULL, time, collectives[detail->tag], communicator,
                                    root_of(writer, detail), detail->bytes, detail->bytes_received);
  else if (detail->kind == DETAIL_RECEIVED && started)
    OTF2_EvtWriter_MpiIrecv(writer->out, NULL, time, peer_of(writer, detail), communicator,
                            (uint32_t)detail->tag, detail->bytes, detail->request);
  else if (detail->kind == DETAIL_RECEIVED || detail->kind == DETAIL_RECEIVE)
    OTF2_EvtWriter_MpiRecv(writer->out, NULL, time, peer_of(writer, detail), communicator,
                           (uint32_t)detail->tag, detail->bytes);
}

static void write_call(event_writer *writer, const trace_event *call) {
  OTF2_TimeStamp entered = (OTF2_TimeStamp)call->entered, left = (OTF2_TimeStamp)call->left;
  OTF2_RegionRef function = define_function(writer->known, call->site);
  OTF2_AttributeList_AddSourceCodeLocationRef(writer->attributes, ATTRIBUTE_SOURCE,
                                              define_source(writer->known, call->site));
  if (call->kind == EVENT_POLLS)
    OTF2_AttributeList_AddUint64(writer->attributes, ATTRIBUTE_FAILED_POLLS, call->polls);
  OTF2_EvtWriter_Enter(writer->out, writer->attributes, entered, function);
  for (size_t index = 0; index < call->detail_count; index++)
    write_start(writer, &call->details[index], entered);
  for (size_t index = 0; index < call->detail_count; index++)
    write_finish(writer, &call->details[index], left);
  OTF2_EvtWriter_Leave(writer->out, NULL, left, function);
}

/* ---- Events ---- */

static void forget_requests(event_writer *writer, const trace_event *event) {
  trace_detail start;
  for (size_t index = 0; index < event->detail_count; index++)
    take_request(writer, &event->details[index], &start);
}

static bool write_event(void *context, const trace_event *whole, const trace_event *event) {
  (void)whole;
  event_writer *writer = context;
  if (!event) return true;
  OTF2_EvtWriter *out = writer->out =
      writer->threads[event->thread - event->thread->process->threads];
  OTF2_TimeStamp time = (OTF2_TimeStamp)event->entered;
  definitions *known = writer->known;
  switch (event->kind) {
    case EVENT_CALL:
    case EVENT_POLLS: write_call(writer, event); break;
    case EVENT_QUIET: forget_requests(writer, event); break;
    case EVENT_ENTER:
      OTF2_EvtWriter_Enter(out, NULL, time, define_region(known, event->region));
      break;
    case EVENT_LEAVE:
      OTF2_EvtWriter_Leave(out, NULL, time, define_region(known, event->region));
      break;
    case EVENT_MARK:
      OTF2_EvtWriter_ParameterString(out, NULL, time, PARAMETER_MARK,
                                     define_string(known, event->mark));
      break;
    case EVENT_OWN: OTF2_EvtWriter_BufferFlush(out, NULL, time, (OTF2_TimeStamp)event->left); break;
    case EVENT_PAUSE: OTF2_EvtWriter_MeasurementOnOff(out, NULL, time, OTF2_MEASUREMENT_OFF); break;
    case EVENT_RESUME: OTF2_EvtWriter_MeasurementOnOff(out, NULL, time, OTF2_MEASUREMENT_ON); break;
    case EVENT_END: break;
  }
  return !*writer->failed;
}

void write_process_events(const export_choice *choice, const trace_process *process,
                          OTF2_Archive *archive, definitions *known, uint64_t *events_by_thread,
                          const bool *failed) {
  event_writer writer = {known, failed, OTF2_AttributeList_New(),
                         .threads = allocate(process->thread_count, sizeof(OTF2_EvtWriter *))};
  for (size_t index = 0; index < process->thread_count; index++)
    writer.threads[index] =
        OTF2_Archive_GetEvtWriter(archive, location_of(known, &process->threads[index]));

  rank_list only = {0};
  rank_list_add(&only, process->rank, process->rank);
  if (!*failed) export_walk(choice, &only, write_event, &writer);
  rank_list_free(&only);

  for (size_t index = 0; index < process->thread_count && !*failed; index++) {
    OTF2_EvtWriter_GetNumberOfEvents(writer.threads[index],
                                     &events_by_thread[process->threads[index].id]);
    OTF2_Archive_CloseEvtWriter(archive, writer.threads[index]);
  }
  linked_each(&writer.requests, close_request, &writer);
  linked_free(&writer.requests);
  OTF2_AttributeList_Delete(writer.attributes);
  free((void *)writer.threads);
}
#endif
