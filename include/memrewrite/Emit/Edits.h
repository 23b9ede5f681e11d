// Changes to a file, as values.
#ifndef MEMREWRITE_EMIT_EDITS_H
#define MEMREWRITE_EMIT_EDITS_H

#include "memrewrite/Plan/Plan.h"
#include <optional>
#include <string>

namespace memrewrite {

struct Edit {
  Range Where;
  std::string Text;
};

enum class LineDirectives {
  None,
  /// The user's lines keep their numbers; generated ones count on from the
  /// macro that they replace.
  Blocks,
  /// Every generated line has its macro's number too, which suits debuggers
  /// better than readers.
  EveryLine
};

struct EmitOptions {
  LineDirectives Lines = LineDirectives::Blocks;
  std::string DevicePrefix = "d_", DeviceSuffix;
};

/// The settings that an earlier run wrote into Source's first line, if any.
/// Such a file defines MR_LANG_* and MR_DEFAULT_ORDER_* itself.
std::optional<Settings> rewrittenWith(llvm::StringRef Source);

} // namespace memrewrite

#endif
