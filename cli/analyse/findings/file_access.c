/* Much time goes on MPI-IO. */
#include <string.h>

#include "cli/analyse/findings/findings.h"

/* File access is rightly part of any run, so it needs more than other findings. */
static const double least_io_share = 0.1;

static bool starts_with(const char *text, const char *start) {
  return text && !strncmp(text, start, strlen(start));
}

static bool opens_or_closes(const site_profile *site) {
  return !strcmp(site->function, "MPI_File_open") || !strcmp(site->function, "MPI_File_close");
}

/* The libraries of parallel I/O also make other calls, to agree on what they write. */
static bool is_file_access(const site_profile *site) {
  static const char *const of_libraries[] = {"ncmpi", "libpnetcdf", "libnetcdf", "H5", "libhdf5"};
  for (size_t i = 0; i < COUNT_OF(of_libraries); i++) {
    if (starts_with(site->place->routine, of_libraries[i]) ||
        starts_with(site->place->position, of_libraries[i]))
      return in_window(site->kind);
  }
  return starts_with(site->function, "MPI_File_");
}

void find_file_access(profile *model) {
  const site_profile *worst = NULL;
  double seconds = 0, opening = 0;
  VECTOR_EACH (site, model->sites) {
    if (!is_file_access(site)) continue;
    if (!worst) worst = site;
    seconds += site->total.mean_seconds;
    if (opens_or_closes(site) && site->total.calls > 2 * (uint64_t)site->ranks)
      opening += site->total.mean_seconds;
  }
  if (!worst || !matters_to_run(model, seconds) ||
      seconds < least_io_share * model->load.longest_seconds)
    return;
  const char *cure =
      strstr(worst->function, "read")
          ? "That is the most that reading less often, or ahead of the work, would save."
          : "That is the most that writing less often, or behind the work, would save.";
  if (opening > seconds / 2)
    cure = "Most of it is opening and closing, which keeping the files open would save.";
  add_finding(model, "file_access", "sites", seconds,
              "MPI-IO takes %s, %s of the run, most of all %s at %s. %s",
              human_seconds(seconds).text, share_of_run(model, seconds).text, worst->function,
              worst->place->position, cure)
      ->row = (uint32_t)(worst - model->sites.items);
}
