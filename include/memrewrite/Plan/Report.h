// A plan as text, for people and for programs. Source holds the bytes of the
// file called Name, which the plan's ranges count.
#ifndef MEMREWRITE_PLAN_REPORT_H
#define MEMREWRITE_PLAN_REPORT_H

#include "memrewrite/Plan/Plan.h"

namespace memrewrite {

/// A table of each loop's transfers and their bytes.
std::string explain(const Plan &FilePlan, llvm::StringRef Name,
                    llvm::StringRef Source);

/// The format of docs/plan-format.md.
std::string toJson(const Plan &FilePlan, llvm::StringRef Name,
                   llvm::StringRef Source);

} // namespace memrewrite

#endif
