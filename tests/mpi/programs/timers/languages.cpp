// The C++ and C parts of languages.f90.
#include <mpitap.hpp>
#include <stdexcept>
#include <string>

#include "testing.h"

extern "C" {

void mpitap_start__(const char *name, size_t length);
void MPITAP_STOP(const char *name, size_t length);

void scopes_in_cxx() {
  // The name is gone before the scope ends.
  mpitap::Scope scope{std::string("a scope with a temporary name")};
  nap(0.02);
  try {
    mpitap::Scope inner{"thrown out of"};
    throw std::runtime_error("leaving");
  } catch (const std::runtime_error &) {
    mpitap::Scope handler{"caught"};
  }
}

void scopes_in_cxx_() { scopes_in_cxx(); }

void close_from_c() {
  mpitap_start__("speltXXX", 5);
  MPITAP_STOP("spelt  ", 7);
  mpitap_stop("opened in fortran");
}
}
