// What a request means before any file is parsed.
#ifndef MEMREWRITE_LIB_DRIVER_USAGE_H
#define MEMREWRITE_LIB_DRIVER_USAGE_H

#include "memrewrite/Driver/Driver.h"

namespace memrewrite {

/// Refuses options that conflict, inputs that are missing, and outputs that
/// would overwrite an input or each other.
llvm::Error checkUsage(const Request &Job);

/// Where Source's new text goes, if anywhere.
std::optional<std::string> destinationOf(const Request &Job,
                                         llvm::StringRef Source);

} // namespace memrewrite

#endif
