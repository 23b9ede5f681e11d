// Overrides for constants, while they are being measured.
#ifndef MEMREWRITE_RUNTIME_TUNE_H
#define MEMREWRITE_RUNTIME_TUNE_H

#include <cstdlib>

#define tune(Name, Default)                                                    \
  (getenv("MRT_" Name) ? strtoul(getenv("MRT_" Name), nullptr, 10) : (Default))

#endif
