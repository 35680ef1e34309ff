#include "pcontrol.c"  // NOLINT(bugprone-suspicious-include)
