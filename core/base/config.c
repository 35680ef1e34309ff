#include "core/base/config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/message.h"

static struct {
  double number;
  char *text; /* null for the default */
} values[SETTING_COUNT];
int64_t config_integers[SETTING_COUNT];

bool config_set(setting_id id, const char *text, const char *origin) {
  const setting *entry = &setting_table[id];
  double number;
  if (!setting_parse(id, text, &number)) {
    say_once(entry->name, "%s must be %s, not '%s'; using %s", origin, entry->expected, text,
             config_text(id));
    return false;
  }
  while (isspace((unsigned char)*text)) text++;
  size_t length = strlen(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
  free(values[id].text);
  values[id].text = length ? strndup(text, length) : NULL;
  values[id].number = number;
  POKE(config_integers[id], (int64_t)number);
  return true;
}

void config_load(void) {
  for (setting_id id = 0; id < SETTING_COUNT; id++) {
    const setting *entry = &setting_table[id];
    const char *text = getenv(entry->variable);
    setting_parse(id, entry->fallback, &values[id].number);
    config_integers[id] = (int64_t)values[id].number;
    if (text && *text) config_set(id, text, entry->variable);
  }
  for (char **entry = environ; entry && *entry; entry++) {
    if (setting_is_stray(*entry))
      say_once(*entry, "%.*s is not a setting; did you mean %s?", (int)strcspn(*entry, "="), *entry,
               setting_table[setting_nearest(*entry)].variable);
  }
}

double config_number(setting_id id) { return values[id].number; }

const char *config_text(setting_id id) {
  return values[id].text ? values[id].text : setting_table[id].fallback;
}
