// Dependencies in the form that Make and Ninja read.
#ifndef MEMREWRITE_LIB_DRIVER_DEPFILE_H
#define MEMREWRITE_LIB_DRIVER_DEPFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace memrewrite {

/// Inputs starts with the source. The others get empty rules too, so that Make
/// goes on when a header is deleted.
std::string dependencyRules(llvm::StringRef Target,
                            llvm::ArrayRef<std::string> Inputs);

} // namespace memrewrite

#endif
