#include "cli/support/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

#include "cli/support/memory.h"

/* The length of the UTF-8 character at `text`, or 0 if there is none. mbrtowc will not do: it needs
 * a locale that may not be installed, and accepts codes beyond Unicode. */
static int decode(const char *text, uint32_t *code) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  *code = bytes[0];
  if (*code < 0x80) return 1;
  if (*code < 0xc0 || *code >= 0xf8) return 0;
  int length = 2 + (*code >= 0xe0) + (*code >= 0xf0);
  *code &= 0x7fU >> length;
  for (int i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    *code = *code << 6 | (bytes[i] & 0x3f);
  }
  bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code >= least[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

/* Controls, line separators, and the marks that turn the direction of what follows. */
static bool steers_terminal(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

/* The length of the start of `text` that is printable ASCII, which is nearly always all of it. */
static size_t plain_length(const char *text) {
  size_t length = 0;
  while (text[length] >= ' ' && text[length] <= '~') length++;
  return length;
}

static char *spell_out(const char *text, bool controls) {
  if (!text[plain_length(text)]) return copy_text(text);
  char *result = allocate(strlen(text) + 1, 4), *end = result;
  while (*text) {
    uint32_t code;
    int length = decode(text, &code);
    if (length && !(controls && steers_terminal(code)))
      end = mempcpy(end, text, (size_t)length);
    else if (*text == '\n' || *text == '\t')
      end = stpcpy(end, *text == '\n' ? "\\n" : "\\t");
    else if (length > 1)
      end += sprintf(end, "\\u%04x", code);
    else
      end += sprintf(end, "\\x%02x", (unsigned char)*text);
    text += length ? length : 1;
  }
  return result;
}

char *text_as_utf8(const char *text) { return spell_out(text, false); }
char *text_for_terminal(const char *text) { return spell_out(text, true); }

char *text_made_safe(char *text) {
  if (!text[plain_length(text)]) return text;
  char *safe = text_for_terminal(text);
  free(text);
  return safe;
}

char *text_for_shell(const char *text) {
  const char *odd = text;
  while (*odd && (isalnum((unsigned char)*odd) || strchr("_-+=.,/:@%", *odd))) odd++;
  if (*text && !*odd) return copy_text(text);
  text_builder quoted;
  FILE *out = text_begin(&quoted);
  fputc('\'', out);
  for (; *text; text++) {
    if (*text == '\'') fputs("'\\'", out);
    fputc(*text, out);
  }
  fputc('\'', out);
  return text_end(&quoted);
}

void text_print(FILE *out, const char *text) {
  char *safe = text_for_terminal(text);
  fputs(safe, out);
  free(safe);
}

static locale_t unicode;
static void load_unicode(void) { unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0); }

static int code_width(uint32_t code) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_unicode);
  locale_t before = uselocale(unicode);
  int width = wcwidth((wchar_t)code);
  uselocale(before);
  return width < 0 ? 1 : width;
}

int text_width(const char *text) {
  int width = (int)plain_length(text);
  for (text += width; *text;) {
    uint32_t code;
    int length = decode(text, &code);
    width += length > 1 ? code_width(code) : 1;
    text += length ? length : 1;
  }
  return width;
}

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool text_matches(const char *text, const char *pattern) {
  return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

FILE *text_begin(text_builder *builder) {
  builder->stream = open_memstream(&builder->text, &builder->size);
  if (!builder->stream) out_of_memory();
  return builder->stream;
}

char *text_end(text_builder *builder) {
  if (fclose(builder->stream) != 0) out_of_memory();
  return builder->text;
}

void text_list_free(text_list *list) {
  VECTOR_EACH (text, *list) free(*text);
  free((void *)list->items);
  *list = (text_list){0};
}
