// The lines that describe an annotated array to the runtime.
#ifndef MEMREWRITE_EMIT_ARRAYS_H
#define MEMREWRITE_EMIT_ARRAYS_H

#include "memrewrite/Emit/Target.h"

namespace memrewrite {

struct BoundArray {
  Code Lines;
  /// The mr_use's variable, the element type, and what names derive from.
  std::string Use, Type, Stem;
  Extents Sizes;
};

/// Binds U to $job. Without its elements, only the shape is read.
BoundArray bindArray(Scope &S, const Use &U, llvm::StringRef Kind,
                     bool WithElements);

/// A name to derive others from: the last identifier of an expression.
std::string stemOf(llvm::StringRef Text);

} // namespace memrewrite

#endif
