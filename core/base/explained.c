#include "core/base/explained.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/compiler.h"
#include "core/base/format.h"
#include "core/base/settings.h"

void explained_leave_mark(void) {
  KEEP_ERRNO;
  const char *output = getenv(setting_table[SETTING_OUTPUT].variable);
  const char *token = getenv(TOKEN_VARIABLE);
  char path[PATH_MAX];
  if (!output || !token || snprintf(path, sizeof path, EXPLAINED_PATH, output, token) >= PATH_MAX)
    return;
  mkdir(output, 0777);
  int file = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (file >= 0) close(file);
}
