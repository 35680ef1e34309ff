#include "cli/launch/environment.h"

#include <string.h>

#include "cli/support/files.h"
#include "cli/support/message.h"
#include "cli/support/text.h"

/* The dynamic loader splits LD_PRELOAD at these, and knows no quoting. */
static const char preload_separators[] = " :";

const char *variable_text(const char *name) {
  const char *text = getenv(name);
  return text ? text : "";
}

void variable_take(const char *name, char *value) {
  if (setenv(name, value, 1) != 0) out_of_memory();
  free(value);
}

void variable_append(const char *name, char separator, const char *value) {
  const char *old = variable_text(name);
  variable_take(name, *old ? format_text("%s%c%s", old, separator, value) : copy_text(value));
}

static void variable_prepend(const char *name, const char *value, text_list *changed) {
  const char *old = variable_text(name);
  variable_take(name, format_text("%s%s%s", value, *old ? ":" : "", old));
  *VECTOR_ADD(*changed) = copy_text(name);
}

/* mpitap goes first, so that another PMPI tool sees the calls that it forwards. */
static char *preload_list(const char *ours, int length, const char *others) {
  text_builder list;
  fprintf(text_begin(&list), "%.*s", length, ours);
  char *copy = copy_text(others), *rest = copy;
  for (char *entry; (entry = strsep(&rest, preload_separators));) {
    if (*entry && !text_matches(base_name(entry), "libmpitap?(-front).so*"))
      fprintf(list.stream, ":%s", entry);
  }
  free(copy);
  return text_end(&list);
}

char *preload_before(const char *others) {
  const char *current = variable_text("LD_PRELOAD");
  return preload_list(current, (int)strcspn(current, preload_separators), others);
}

bool preload_library(const char *library, bool sanitized, text_list *changed) {
  if (strpbrk(library, ":;")) {
    message("cannot preload %s, as the loader splits paths at ':' and ';'; move the install",
            library);
    return false;
  }
  if (strchr(library, ' ')) {
    char *directory = directory_name(library);
    variable_prepend("LD_LIBRARY_PATH", directory, changed);
    free(directory);
    library = base_name(library);
  }
  const char *others = variable_text("LD_PRELOAD");
  /* AddressSanitizer stops a program in which another library is loaded before its own. The front
   * tells it not to, but is not asked if the program has default options of its own. */
  if (sanitized || strstr(others, "libasan."))
    variable_prepend("ASAN_OPTIONS", "verify_asan_link_order=0", changed);
  variable_take("LD_PRELOAD", preload_list(library, (int)strlen(library), others));
  *VECTOR_ADD(*changed) = copy_text("LD_PRELOAD");
  return true;
}
