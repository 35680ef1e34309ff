#include "cli/analyse/status/describe.h"

#include "cli/support/text.h"

void describe_ranks(FILE *out, const job_status *job, const rank_list *ranks) {
  char *phrase = ranks_phrase(job->component_map, ranks);
  fputs(phrase, out);
  free(phrase);
}

void describe_site(FILE *out, const char *function, const code_place *place) {
  if (function)
    fprintf(out, "%s at %s", function, place->position);
  else
    fputs("a call that was not recorded", out);
}

/* Each part but the first starts with a comma. */
typedef struct phrase {
  FILE *out;
  const component_map *names;
  const char *comma;
} phrase;

static FILE *next_part(phrase *text) {
  fputs(text->comma, text->out);
  text->comma = ", ";
  return text->out;
}

static void add_peer(phrase *text, const char *role, int peer, int tag) {
  if (peer == RANK_NONE) return;
  if (peer == RANK_ANY) fprintf(next_part(text), "%s any rank", role);
  if (peer == RANK_UNKNOWN) fprintf(next_part(text), "%s a process outside this run", role);
  if (peer >= 0) {
    fprintf(next_part(text), "%s ", role);
    print_rank(text->out, text->names, peer);
  }
  if (tag == TAG_ANY) fputs("any tag", next_part(text));
  if (tag >= 0) fprintf(next_part(text), "tag %d", tag);
}

static void add_communicator(phrase *text, const envelope *with) {
  if (!with->communicator) return;
  fputs("on ", next_part(text));
  text_print(text->out, with->communicator);
}

void describe_arguments(FILE *out, const job_status *job, const thread_status *thread) {
  bool receives = thread->kind == FUNCTION_RECEIVE || thread->kind == FUNCTION_PROBE ||
                  thread->kind == FUNCTION_POLL;
  bool sends = thread->kind == FUNCTION_SEND || thread->kind == FUNCTION_SENDRECV;
  const char *role = receives                              ? "from"
                     : sends                               ? "to"
                     : thread->kind == FUNCTION_COLLECTIVE ? "root"
                                                           : "with";
  phrase text = {out, job->component_map, ""};
  add_peer(&text, role, thread->with.peer, thread->with.tag);
  add_peer(&text, "from", thread->receive_peer, thread->receive_tag);
  add_communicator(&text, &thread->with);
}

void describe_request(FILE *out, const job_status *job, const operation_status *request) {
  static const char *const roles[] = {"with", "to", "from", "root", "with"};
  describe_site(out, request->function, request->place);
  phrase text = {out, job->component_map, ", "};
  add_peer(&text, roles[request->kind], request->with.peer, request->with.tag);
  add_communicator(&text, &request->with);
}

bool thread_awaits(const thread_status *thread, const operation_status *operation) {
  if (!operation->is_request) return false;
  /* A poll does not say which requests it is about. */
  if (thread->doing == POLLING) return operation->waiter == NO_ID;
  return thread->doing == IN_CALL && operation->waiter == thread->number;
}
