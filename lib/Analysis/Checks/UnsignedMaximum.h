// A kernel that takes the maximum of floating-point numbers by their bits.
#ifndef MEMREWRITE_LIB_ANALYSIS_UNSIGNEDMAXIMUM_H
#define MEMREWRITE_LIB_ANALYSIS_UNSIGNEDMAXIMUM_H

#include "Constructs/Uses.h"

namespace memrewrite::analysis {

/// For one argument of a launch in L. Kernel may be null, or of another AST.
void warnOfUnsignedMaximum(Unit &U, const OpenLoop &L,
                           const FunctionDecl *Kernel, unsigned Index,
                           const clang::Expr *Argument);

} // namespace memrewrite::analysis

#endif
