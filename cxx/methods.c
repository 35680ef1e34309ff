#include "cxx/methods.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/safe_read.h"

typedef struct method {
  struct method *next;
  uintptr_t start, size;
  frame_role role;
} method;

typedef struct module_methods {
  struct module_methods *next;
  uintptr_t load_bias;
  method *methods;
} module_methods;

frame_role method_role(const char *symbol) {
  if (strncmp(symbol, "_ZN3MPI", 7) != 0 && strncmp(symbol, "_ZNK3MPI", 8) != 0) return FRAME_USER;
  /* Open MPI's constructors ask what kind of communicator they were given. */
  return strstr(symbol, "commC1E") || strstr(symbol, "commC2E") ? FRAME_BINDING_OWN : FRAME_BINDING;
}

static bool lies_within(const ElfW(Shdr) * section, size_t size) {
  return section->sh_offset <= size && section->sh_size <= size - section->sh_offset;
}

static void add_symbols(module_methods *module, const char *image, const ElfW(Shdr) * table,
                        const ElfW(Shdr) * strings) {
  const char *names = image + strings->sh_offset;
  if (strings->sh_size == 0 || names[strings->sh_size - 1] != '\0') return;
  const ElfW(Sym) *symbol = (const void *)(image + table->sh_offset);
  for (size_t left = table->sh_size / sizeof *symbol; left > 0; left--, symbol++) {
    if (!symbol->st_size || symbol->st_name >= strings->sh_size) continue;
    frame_role role = method_role(names + symbol->st_name);
    method *found = role == FRAME_USER ? NULL : store_allocate(sizeof *found);
    if (!found) continue;
    *found = (method){module->methods, module->load_bias + symbol->st_value, symbol->st_size, role};
    module->methods = found;
  }
}

static void add_image(module_methods *module, const char *image, size_t size) {
  const ElfW(Ehdr) *header = (const void *)image;
  if (size < sizeof *header || memcmp(image, ELFMAG, SELFMAG) != 0 || header->e_shoff > size ||
      header->e_shnum > (size - header->e_shoff) / sizeof(ElfW(Shdr)))
    return;
  const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
  for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type == SHT_SYMTAB && table->sh_link < header->e_shnum &&
        lies_within(table, size) && lies_within(&sections[table->sh_link], size))
      add_symbols(module, image, table, &sections[table->sh_link]);
  }
}

static void add_file(module_methods *module, const char *path) {
  struct stat status;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  void *image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (image == MAP_FAILED) return;
  add_image(module, image, size);
  munmap(image, size);
}

static const method *methods_of(const struct link_map *object) {
  STORE_LOCKED;
  static module_methods *known;
  module_methods *module = known;
  while (module && module->load_bias != object->l_addr) module = module->next;
  if (module) return module->methods;
  module = store_allocate(sizeof *module);
  if (!module) return NULL;
  *module = (module_methods){known, object->l_addr, NULL};
  known = module;
  add_file(module, *object->l_name ? object->l_name : "/proc/self/exe");
  return module->methods;
}

/* Weak, so that it is null in a program without the bindings, whose files need not be read. */
extern const char cxx_comm_world[] __asm__("_ZN3MPI10COMM_WORLDE")
    __attribute__((weak, visibility("default")));

frame_role method_role_at(const void *address) {
  Dl_info where;
  struct link_map *object;
  if (!cxx_comm_world || !dladdr1(address, &where, (void **)&object, RTLD_DL_LINKMAP))
    return FRAME_USER;
  for (const method *each = methods_of(object); each; each = each->next) {
    if ((uintptr_t)address - each->start < each->size) return each->role;
  }
  return FRAME_USER;
}

/* If the instruction at `at` is `opcode` and a 32-bit offset, the address that it names; or NULL.
 */
static const char *operand_of(const char *at, const char *opcode) {
  char code[8];
  int32_t offset;
  size_t length = strlen(opcode), size = length + sizeof offset;
  if (safe_read_text(code, at, size) != size || memcmp(code, opcode, length) != 0) return NULL;
  memcpy(&offset, code + length, sizeof offset);
  return at + size + offset;
}

bool method_was_called(const void *address) {
  const char *stub = NULL;
#if defined(__x86_64__)
  if (cxx_comm_world) stub = operand_of((const char *)address - 5, "\xe8"); /* call */
#endif
  const char *slot = stub ? operand_of(stub, "\xff\x25") : NULL; /* jmp *slot(%rip) */
  const void *callee;
  Dl_info where;
  return slot && safe_read_text((char *)&callee, slot, sizeof callee) == sizeof callee &&
         dladdr(callee, &where) && where.dli_sname && method_role(where.dli_sname) != FRAME_USER;
}
