// Adds our own code action to clangd's answers.
#ifndef MEMREWRITE_CLANGD_ACTIONTRANSPORT_H
#define MEMREWRITE_CLANGD_ACTIONTRANSPORT_H

#include "Clangd.h"
#include <memory>

namespace memrewrite {

/// Passes every message through Editor, and offers to rewrite the loop under
/// the cursor wherever code actions are asked for.
std::unique_ptr<clang::clangd::Transport>
addLoopActions(std::unique_ptr<clang::clangd::Transport> Editor);

} // namespace memrewrite

#endif
