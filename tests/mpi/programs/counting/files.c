/* Each of two ranks makes every file transfer once. The nth form moves n integers each way. */
#include <mpi.h>

#include "scenarios.h"

#define INT MPI_INT
#define IGNORE MPI_STATUS_IGNORE

static MPI_File file;
static int rank, data[64];

#define WAITED(call) (call, MPI_Wait(&request, IGNORE))

#define EVERY_FORM(verb)                                                  \
  static void verb##_in_every_form(void) {                                \
    MPI_Request request;                                                  \
    MPI_Status status;                                                    \
    MPI_Offset at = 1024 * rank;                                          \
    MPI_File_seek(file, at, MPI_SEEK_SET);                                \
    MPI_File_seek_shared(file, 2048, MPI_SEEK_SET);                       \
    MPI_File_##verb(file, data, 1, INT, IGNORE);                          \
    MPI_File_##verb##_all(file, data, 2, INT, &status);                   \
    MPI_File_##verb##_at(file, at, data, 3, INT, &status);                \
    MPI_File_##verb##_at_all(file, at, data, 4, INT, IGNORE);             \
    MPI_File_##verb##_shared(file, data, 5, INT, IGNORE);                 \
    MPI_File_##verb##_ordered(file, data, 6, INT, IGNORE);                \
    WAITED(MPI_File_i##verb(file, data, 7, INT, &request));               \
    WAITED(MPI_File_i##verb##_all(file, data, 8, INT, &request));         \
    WAITED(MPI_File_i##verb##_at(file, at, data, 9, INT, &request));      \
    WAITED(MPI_File_i##verb##_at_all(file, at, data, 10, INT, &request)); \
    WAITED(MPI_File_i##verb##_shared(file, data, 11, INT, &request));     \
    MPI_File_##verb##_all_begin(file, data, 12, INT);                     \
    MPI_File_##verb##_all_end(file, data, IGNORE);                        \
    MPI_File_##verb##_at_all_begin(file, at, data, 13, INT);              \
    MPI_File_##verb##_at_all_end(file, data, IGNORE);                     \
    MPI_File_##verb##_ordered_begin(file, data, 14, INT);                 \
    MPI_File_##verb##_ordered_end(file, data, IGNORE);                    \
  }
EVERY_FORM(write)
EVERY_FORM(read)

static void every_form(void) {
  MPI_File_set_size(file, 8192);
  write_in_every_form();
  MPI_File_sync(file);
  read_in_every_form();
}

static void past_the_end(void) {
  MPI_File_set_size(file, 40);
  MPI_File_sync(file);
  MPI_File_read_at(file, 16, data, 64, INT, IGNORE);
}

int main(int argc, char **argv) {
  static const scenario scenarios[] = {SCENARIO(every_form), SCENARIO(past_the_end)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  CHECK(MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                      &file) == MPI_SUCCESS);
  MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
  RUN_SCENARIO(scenarios, argv[1]);
  MPI_File_close(&file);
  MPI_Finalize();
  return 0;
}
