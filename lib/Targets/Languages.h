// The targets, one for each --lang.
#ifndef MEMREWRITE_TARGETS_LANGUAGES_H
#define MEMREWRITE_TARGETS_LANGUAGES_H

#include "memrewrite/Emit/Target.h"
#include <memory>

namespace memrewrite {

std::unique_ptr<Target> makeCTarget();
std::unique_ptr<Target> makeOpenCLTarget(const Plan &FilePlan);

/// A buffer argument's variable. Adds its declaration, if it needs one, and
/// the condition that it is usable.
std::string bufferArgument(Scope &S, const Expr &Buffer, size_t Position,
                           Code &Declarations, std::string &Condition);

} // namespace memrewrite

#endif
