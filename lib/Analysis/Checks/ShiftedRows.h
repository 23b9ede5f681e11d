// A launch whose chunks start at different rows, which its kernel cannot know.
#ifndef MEMREWRITE_LIB_ANALYSIS_SHIFTEDROWS_H
#define MEMREWRITE_LIB_ANALYSIS_SHIFTEDROWS_H

#include "Constructs/Uses.h"

namespace memrewrite::analysis {

void warnOfShiftedRows(Unit &U, const OpenLoop &L);

} // namespace memrewrite::analysis

#endif
