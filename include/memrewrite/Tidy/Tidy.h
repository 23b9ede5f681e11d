// The analysis as clang-tidy checks, one for each kind of diagnostic. A program
// that links this library has them registered.
#ifndef MEMREWRITE_TIDY_TIDY_H
#define MEMREWRITE_TIDY_TIDY_H

#include "memrewrite/Plan/Plan.h"
#include <functional>

namespace memrewrite {

/// What the name of every check starts with.
constexpr llvm::StringLiteral CheckPrefix = "memrewrite-";

/// The checks that the rewriter counts as errors, separated by commas.
std::string errorChecks();

/// Hears of each analysed file, on the thread that analysed it. Path is
/// absolute. A file with errors has no plan.
using PlanObserver =
    std::function<void(llvm::StringRef Path, llvm::StringRef Source,
                       std::optional<Plan> FilePlan)>;

/// Call this before any check runs.
void observePlans(PlanObserver Observer);

} // namespace memrewrite

#endif
