// The C++ part of routines.f90.
#include <csetjmp>

namespace model {

static std::jmp_buf escape;

int tiny(int value) { return value + 1; }
int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
void throws() { throw 1; }
void jumps() { std::longjmp(escape, 1); }
void last() {}

void jumped_into() {
  if (setjmp(escape) == 0) jumps();
}

}  // namespace model

extern "C" void physics() {
  for (int i = 0; i < 3000000;) i = model::tiny(i);
  model::factorial(10);
  try {
    model::throws();
  } catch (int) {
  }
  model::jumped_into();
  model::last();
}
