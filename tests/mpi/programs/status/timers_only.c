#include <mpitap.h>

int main(void) {
  mpitap_start("alone");
  mpitap_stop("alone");
}
