#include "cli/launch/programs.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/launch/environment.h"
#include "cli/support/message.h"
#include "core/base/format.h"

enum { MOST_SCRIPT_BYTES = 1 << 16, MOST_EXECUTABLES = 32 };

/* An MPI's C library, and not one of its bindings. */
static const char mpi_soname[] = "libmpi?(ch|_!(cxx|java|ilp64|mpifh*|usempi*)).so*";

static bool is_regular(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

char *read_start(const char *path, size_t most) {
  FILE *file = is_regular(path) ? fopen(path, "re") : NULL;
  if (!file) return NULL;
  char *text = allocate(most + 1, 1);
  text[fread(text, 1, most, file)] = '\0';
  fclose(file);
  return text;
}

/* What ldd prints, but from this command's own loader, so that nothing of the file is run. */
static char *loaded_libraries(const char *path) {
  Dl_info loader;
  int ends[2];
  if (!dladdr((void *)getauxval(AT_BASE), &loader) || pipe2(ends, O_CLOEXEC) != 0)
    return copy_text("");
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    unsetenv("LD_PRELOAD");
    /* Unlike --list, this goes on past a library that only the job's script will make findable. */
    setenv("LD_TRACE_LOADED_OBJECTS", "1", 1);
    execl(loader.dli_fname, loader.dli_fname, "--list", path, (char *)NULL);
    _exit(STATUS_FAILED);
  }
  close(ends[1]);
  text_builder list;
  text_begin(&list);
  char buffer[4096];
  for (ssize_t size; (size = read(ends[0], buffer, sizeof buffer)) > 0;)
    fwrite(buffer, 1, (size_t)size, list.stream);
  close(ends[0]);
  if (child > 0) waitpid(child, NULL, 0);
  return text_end(&list);
}

static char *mpi_among(char *libraries) {
  for (char *line; (line = strsep(&libraries, "\n"));) {
    line += strspn(line, "\t ");
    line[strcspn(line, " ")] = '\0';
    if (text_matches(base_name(line), mpi_soname)) return copy_text(base_name(line));
  }
  return NULL;
}

/* Launchers look in PATH, and also here. */
char *find_executable(const char *word) {
  char *directories = format_text("%s:.", strchr(word, '/') ? "" : variable_text("PATH"));
  char *rest = directories, *found = NULL;
  for (char *directory; !found && (directory = strsep(&rest, ":"));) {
    char *path = *directory ? format_text("%s/%s", directory, word) : copy_text(word);
    if (is_regular(path) && access(path, X_OK) == 0) found = realpath(path, NULL);
    free(path);
  }
  free(directories);
  return found;
}

static bool is_new_executable(const command_facts *facts, const char *path) {
  VECTOR_EACH (other, facts->others) {
    if (!strcmp(*other, path)) return false;
  }
  char *start = read_start(path, SELFMAG);
  bool is_elf = start && !strcmp(start, ELFMAG);
  free(start);
  return is_elf;
}

static void examine_word(command_facts *facts, const char *word) {
  if (facts->program || word[0] == '-' || facts->others.count == MOST_EXECUTABLES) return;
  char *path = find_executable(word);
  if (path && is_new_executable(facts, path)) {
    char *libraries = loaded_libraries(path);
    bool sanitized = strstr(libraries, "libasan.") != NULL;
    if ((facts->mpi = mpi_among(libraries))) {
      facts->program = copy_text(word);
      facts->sanitized = sanitized;
    } else {
      *VECTOR_ADD(facts->others) = copy_text(path);
    }
    free(libraries);
  }
  free(path);
}

/* Not a shell: it only picks out the words that look like a path or a launcher. */
static void examine_script(command_facts *facts, const char *text) {
  char *copy = copy_text(text), *lines = copy;
  for (char *line; (line = strsep(&lines, "\n"));) {
    line[strcspn(line, "#")] = '\0';
    for (char *word; (word = strsep(&line, " \t\"';&|()<>="));) {
      if (strchr(word, '/') || !strncmp(word, "mpi", 3)) examine_word(facts, word);
    }
  }
  /* A script may not start the program that it names. */
  free(facts->mpi);
  facts->mpi = NULL;
  free(copy);
}

static void copy_script(FILE *out, const char *word) {
  char *found = find_executable(word);
  char *text = read_start(found ? found : word, MOST_SCRIPT_BYTES);
  if (text && (!strncmp(text, "#!", 2) || text_matches(word, "*.sh"))) fprintf(out, "%s\n", text);
  FREE_ALL(text, found);
}

command_facts command_examine(char **command) {
  command_facts facts = {0};
  text_builder text;
  text_begin(&text);
  for (char **word = command; *word; word++) {
    if (!facts.program) copy_script(text.stream, *word);
    examine_word(&facts, *word);
    fprintf(text.stream, "%s\n", *word);
  }
  facts.text = text_end(&text);
  if (!facts.program) examine_script(&facts, facts.text);
  return facts;
}

void command_facts_free(command_facts *facts) {
  FREE_ALL(facts->program, facts->mpi, facts->text);
  text_list_free(&facts->others);
}

bool has_static_mpi(const char *path) {
  /* Error messages of MPICH and of Open MPI, which stripping leaves in. */
  static const char *const signs[] = {"Invalid MPI_Op", "MPI_ERR_OP: invalid"};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
  char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED) return false;
  bool found = false;
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    found |= memmem(bytes, size, signs[i], strlen(signs[i])) != NULL;
  /* This very command holds the signs too. */
  found &= !memmem(bytes, size, TOKEN_VARIABLE, strlen(TOKEN_VARIABLE));
  munmap(bytes, size);
  return found;
}
