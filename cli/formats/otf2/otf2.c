/* Writes an OTF2 archive one process after another, so that few files and buffers are open. */
#if HAVE_OTF2
#include "cli/formats/otf2/events.h"
#include "cli/support/message.h"

/* libotf2 writes a buffer out only when it is refused another chunk. */
enum { CHUNKS_A_BUFFER = 4 };

typedef struct chunk_list {
  void *chunks[CHUNKS_A_BUFFER];
  int count;
} chunk_list;

typedef struct outcome {
  const char *directory;
  bool failed;
} outcome;

static void *give_chunk(void *context, OTF2_FileType type, OTF2_LocationRef location, void **buffer,
                        uint64_t size) {
  (void)context, (void)type, (void)location;
  chunk_list *list = *buffer = *buffer ? *buffer : allocate(1, sizeof *list);
  if (list->count == CHUNKS_A_BUFFER) return NULL;
  return list->chunks[list->count++] = allocate(1, size);
}

static void free_chunks(void *context, OTF2_FileType type, OTF2_LocationRef location, void **buffer,
                        bool final) {
  (void)context, (void)type, (void)location, (void) final;
  chunk_list *list = *buffer;
  while (list && list->count > 0) free(list->chunks[--list->count]);
  free(list);
  *buffer = NULL;
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool final) {
  (void)context, (void)type, (void)location, (void)caller, (void) final;
  return OTF2_FLUSH;
}

/* Every failure in libotf2 comes through here, and the first is the cause. */
static OTF2_ErrorCode note_failure(void *context, const char *file, uint64_t line,
                                   const char *function, OTF2_ErrorCode code, const char *format,
                                   va_list arguments) {
  (void)file, (void)line, (void)function, (void)format, (void)arguments;
  outcome *result = context;
  if (code == OTF2_WARNING || code == OTF2_DEPRECATED || result->failed) return code;
  message("cannot write the OTF2 archive in %s (%s)", result->directory,
          OTF2_Error_GetDescription(code));
  result->failed = true;
  return code;
}

/* A definition must fit in a chunk, and the largest is the group of all ranks. */
static uint64_t definition_chunk_size(const timeline *line) {
  uint64_t size = OTF2_CHUNK_SIZE_MIN + 10 * line->processes.count;
  return size < OTF2_CHUNK_SIZE_MAX ? size : OTF2_CHUNK_SIZE_MAX;
}

static void write_archive(const export_choice *choice, OTF2_Archive *archive, const bool *failed) {
  definitions *known = definitions_start(choice, OTF2_Archive_GetGlobalDefWriter(archive));
  uint64_t *events = allocate(choice->line->threads.count, sizeof *events);
  OTF2_Archive_OpenEvtFiles(archive);
  OTF2_Archive_OpenDefFiles(archive);
  VECTOR_EACH (process, choice->line->processes) {
    if (*failed || !ranks_select(&choice->ranks, process->rank)) continue;
    write_process_events(choice, process, archive, known, events, failed);
    /* Readers expect a file of local definitions for each location, though it is empty. */
    for (size_t index = 0; index < process->thread_count && !*failed; index++)
      OTF2_Archive_CloseDefWriter(
          archive,
          OTF2_Archive_GetDefWriter(archive, location_of(known, &process->threads[index])));
  }
  OTF2_Archive_CloseDefFiles(archive);
  OTF2_Archive_CloseEvtFiles(archive);
  definitions_end(known, events);
  free(events);
}

bool export_otf2(const export_choice *choice, const char *directory, const char *name) {
  static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
  static const OTF2_MemoryCallbacks memory = {give_chunk, free_chunks};
  outcome result = {directory, false};
  OTF2_Error_RegisterCallback(note_failure, &result);
  OTF2_Archive *archive = OTF2_Archive_Open(
      directory, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
      definition_chunk_size(choice->line), OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
  OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL);
  OTF2_Archive_SetSerialCollectiveCallbacks(archive);
  OTF2_Archive_SetCreator(archive, "mpitap " MPITAP_VERSION);
  if (!result.failed) write_archive(choice, archive, &result.failed);
  /* Closing would write the anchor file, which makes a broken archive look whole. */
  if (!result.failed) OTF2_Archive_Close(archive);
  OTF2_Error_RegisterCallback(NULL, NULL);
  return !result.failed;
}
#endif
