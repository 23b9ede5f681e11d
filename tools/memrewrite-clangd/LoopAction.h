// The code action that rewrites one loop in the editor's buffer.
#ifndef MEMREWRITE_CLANGD_LOOPACTION_H
#define MEMREWRITE_CLANGD_LOOPACTION_H

#include "memrewrite/Plan/Plan.h"
#include "llvm/Support/JSON.h"

namespace memrewrite {

constexpr llvm::StringLiteral LoopActionKind = "refactor.rewrite";

/// An LSP CodeAction, if a loop touches Line, which counts from 0.
std::optional<llvm::json::Value> loopAction(Plan FilePlan,
                                            llvm::StringRef Source,
                                            llvm::StringRef Uri, int64_t Line);

} // namespace memrewrite

#endif
