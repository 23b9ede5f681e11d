// What the command line does with the analysis's findings.
#ifndef MEMREWRITE_LIB_DRIVER_FINDINGS_H
#define MEMREWRITE_LIB_DRIVER_FINDINGS_H

#include "memrewrite/Analysis/Analysis.h"
#include "memrewrite/Emit/Edits.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace memrewrite {

/// In Clang's style, with the source line, the notes and the fix-its.
void printFindings(llvm::ArrayRef<Finding> Findings,
                   clang::CompilerInstance &Compiler, llvm::raw_ostream &OS);

/// Disjoint edits in the order of the file. A repair is taken whole or not at
/// all: not if it touches another file, or an earlier repair's text.
std::vector<Edit> collectFixes(llvm::ArrayRef<Finding> Findings,
                               const clang::CompilerInstance &Compiler);

} // namespace memrewrite

#endif
