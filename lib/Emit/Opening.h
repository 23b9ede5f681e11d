// The first lines of a rewritten file: its settings, and what it needs.
#ifndef MEMREWRITE_EMIT_OPENING_H
#define MEMREWRITE_EMIT_OPENING_H

#include "Writer.h"
#include "memrewrite/Emit/Target.h"

namespace memrewrite {

/// Whether the fields of the runtime's structs have their prefix in this file.
bool hasPrefixedFields(const Plan &FilePlan, llvm::StringRef Source);

Edit openingLines(const Plan &FilePlan, const SourceLayout &File,
                  LineDirectives Directives, const Target &For);

} // namespace memrewrite

#endif
