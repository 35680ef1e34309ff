#include "core/mpi/abi/vendor.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

bool type_is_predefined(MPI_Datatype type) {
  int combiner = MPI_UNDEFINED;
#if MPI_VERSION >= 4
  MPI_Count integers, addresses, counts, types;
  PMPI_Type_get_envelope_c(type, &integers, &addresses, &counts, &types, &combiner);
#else
  int integers, addresses, types;
  PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
#endif
  return combiner == MPI_COMBINER_NAMED;
}

/* Keeps the words up to the version's number. They come as "MPICH Version:\t4.0.2\n...",
 * "Open MPI v4.1.4, package: ..." or "Intel(R) MPI Library 2021.17 for Linux* OS". */
void mpi_library_name(char *name, size_t size) {
  char text[MPI_MAX_LIBRARY_VERSION_STRING] = "", *rest = text;
  int length;
  PMPI_Get_library_version(text, &length);
  size_t used = 0;
  *name = '\0';
  for (char *word; used < size && (word = strtok_r(rest, " \t\n:,", &rest));) {
    if (strcasecmp(word, "version") == 0) continue;
    if (word[0] == 'v' && isdigit((unsigned char)word[1])) word++;
    used += (size_t)snprintf(name + used, size - used, "%s%s", used ? " " : "", word);
    if (isdigit((unsigned char)*word)) return;
  }
}

int error_class(int error) {
  int class = MPI_ERR_UNKNOWN;
  PMPI_Error_class(error, &class);
  return class;
}
