/* Wasteful uses of MPI. One rank is enough for each, so that a busy machine makes none wait. */
#include <mpitap.h>

#include "planted/planted.h"

static void tiny_messages(void) {
  enum { CELLS = 1000 };
  static double out[CELLS], in[CELLS];
  int at_once = cured ? CELLS : 1, peer = ranks - 1 - rank;
  for (int step = 0; step < 1000; step++) {
    for (int cell = 0; cell < CELLS; cell += at_once)
      MPI_Sendrecv(out + cell, at_once, MPI_DOUBLE, peer, 0, in + cell, at_once, MPI_DOUBLE, peer,
                   0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (step % 20 == 0) nap(0.002);
  }
}

/* Opens its file again for each record. */
static void file_access(void) {
  enum { RECORDS = 1000 };
  MPI_File file = MPI_FILE_NULL;
  char name[32];
  snprintf(name, sizeof name, "records.%d", rank);
  for (int record = 0; record < RECORDS; record++) {
    if (file == MPI_FILE_NULL)
      CHECK(MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                          &file) == MPI_SUCCESS);
    if (record % 100 == 0) MPI_File_write_at(file, record, &record, 1, MPI_INT, MPI_STATUS_IGNORE);
    if (!cured || record == RECORDS - 1) MPI_File_close(&file);
    if (record % 20 == 0) nap(0.001);
  }
}

/* Looks at all its receives after each piece of work, though none of them ends. */
static void progress_polling(void) {
  enum { PENDING = 200, PIECES = 100000 };
  static int values[PENDING];
  MPI_Request requests[PENDING];
  for (int i = 0; i < PENDING; i++)
    MPI_Irecv(&values[i], 1, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]);
  for (int piece = 0, index, done; piece < PIECES; piece++) {
    for (volatile int spin = 0; spin < 500; spin++) continue;
    if (!cured || piece % 1000 == 0)
      MPI_Testany(PENDING, requests, &index, &done, MPI_STATUS_IGNORE);
  }
  for (int i = 0; i < PENDING; i++) MPI_Cancel(&requests[i]);
  for (int i = 0; i < PENDING; i++) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

static void setup(void) {
  if (!cured) nap(0.3);
  mpitap_setup_done();
  nap(0.3);
}

int main(int argc, char **argv) {
  static const scenario table[] = {SCENARIO(tiny_messages), SCENARIO(file_access),
                                   SCENARIO(progress_polling), SCENARIO(setup)};
  return RUN_PLANTED(table);
}
