#include "cli/read/routine_names.h"

#include <stdbool.h>
#include <string.h>

#include "cli/support/memory.h"
#include "cli/support/text.h"

#if HAVE_DEMANGLER
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);
#endif

/* Cuts "ocean::step(int) const" to "ocean::step". */
static char *without_parameters(char *name) {
  char *at = strrchr(name, ')');
  for (int depth = 0; at && at > name; at--) {
    depth += (*at == ')') - (*at == '(');
    if (depth > 0) continue;
    *at = '\0';
    break;
  }
  return name;
}

char *routine_name_of_symbol(const char *symbol) {
  /* After a '.' comes what marks a clone, and after a '@' a version. */
  char *name = format_text("%.*s", (int)strcspn(symbol + !!*symbol, ".@") + 1, symbol);
  char *plain = NULL;
  const char *divide = strstr(name, "_MOD_");
  if (divide && divide > name + 2 && !strncmp(name, "__", 2))
    plain = format_text("%.*s::%s", (int)(divide - name - 2), name + 2, divide + strlen("_MOD_"));
#if HAVE_DEMANGLER
  int status;
  if (!strncmp(name, "_Z", 2)) plain = __cxa_demangle(name, NULL, NULL, &status);
#endif
  if (!plain) return name;
  free(name);
  return without_parameters(plain);
}

char *routine_name_without_underscore(const char *name) {
  size_t length = strlen(name);
  bool fortran = length > 1 && name[0] != '_' && name[length - 1] == '_' &&
                 strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length;
  return format_text("%.*s", (int)(length - fortran), name);
}

#if HAVE_LIBDW
#include <dwarf.h>

enum { MOST_STEPS = 64 };

/* The entry that declares a routine, and so lies within its module, namespace or class. */
static Dwarf_Die declaration_of(Dwarf_Die routine) {
  Dwarf_Attribute link;
  for (int step = 0; step < MOST_STEPS; step++) {
    if (!dwarf_attr(&routine, DW_AT_abstract_origin, &link) &&
        !dwarf_attr(&routine, DW_AT_specification, &link))
      break;
    if (!dwarf_formref_die(&link, &routine)) break;
  }
  return routine;
}

/* Moves `scope` to its child that holds the entry at `target`. False once that is the entry. */
static bool step_towards(Dwarf_Die *scope, Dwarf_Off target) {
  Dwarf_Die child, next;
  if (dwarf_child(scope, &child) != 0) return false;
  while (dwarf_siblingof(&child, &next) == 0 && dwarf_dieoffset(&next) <= target) child = next;
  *scope = child;
  return dwarf_dieoffset(&child) < target;
}

static void print_qualifiers(FILE *out, Dwarf_Die *declaration) {
  Dwarf_Die scope;
  const char *host = NULL; /* names a lambda, which has no name of its own */
  if (!dwarf_diecu(declaration, &scope, NULL, NULL)) return;
  for (int step = 0; step < MOST_STEPS && step_towards(&scope, dwarf_dieoffset(declaration));
       step++) {
    int tag = dwarf_tag(&scope);
    const char *name = dwarf_diename(&scope);
    if (tag == DW_TAG_subprogram) host = name;
    if (tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type)
      name = name ? name : host;
    else if (tag != DW_TAG_namespace && tag != DW_TAG_module)
      continue;
    if (name) fprintf(out, "%s::", name);
  }
}

char *routine_name_of_die(Dwarf_Die *routine) {
  const char *name = dwarf_diename(routine);
  if (!name) return NULL;
  /* The body of an OpenMP region has its host's symbol for a name. */
  if (strstr(name, "._omp_fn.")) {
    char *host = routine_name_of_symbol(name), *plain = routine_name_without_underscore(host);
    free(host);
    return plain;
  }
  Dwarf_Die declaration = declaration_of(*routine);
  text_builder text;
  print_qualifiers(text_begin(&text), &declaration);
  fputs(name, text.stream);
  return text_end(&text);
}
#endif
