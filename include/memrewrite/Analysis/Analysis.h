// Clang's AST to a plan and its diagnostics. It needs only the AST, so the
// command line, clang-tidy and clangd all share it.
#ifndef MEMREWRITE_ANALYSIS_ANALYSIS_H
#define MEMREWRITE_ANALYSIS_ANALYSIS_H

#include "memrewrite/Plan/Plan.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace memrewrite {

/// A row of the table of diagnostics.
struct DiagnosticKind {
  /// Stable, such as "role-outside-loop". Shown as memrewrite-NAME.
  llvm::StringRef Name;
  bool IsError;
};

llvm::ArrayRef<DiagnosticKind> diagnosticKinds();

struct Finding {
  struct Note {
    clang::CharSourceRange Where;
    std::string Message;
  };
  const DiagnosticKind *Kind = nullptr;
  /// A range of file text, never a macro location.
  clang::CharSourceRange Where;
  /// Plain text, not a format string.
  std::string Message;
  std::vector<Note> Notes;
  /// Together they make one repair.
  std::vector<clang::FixItHint> Fixes;
};

struct AnalysisResult {
  /// Complete only if neither Findings nor Clang reported an error.
  Plan FilePlan;
  /// In the order of the file, each once.
  std::vector<Finding> Findings;
};

struct AnalysisOptions {
  Settings Options;
  /// Parsed OpenCL C files. If there are any, launches are checked against
  /// them.
  std::vector<const clang::ASTContext *> Kernels;
  /// What the preprocessor skipped, from PPCallbacks::SourceRangeSkipped.
  std::vector<clang::SourceRange> Skipped;
};

/// Analyses the main file. The AST may hold errors.
AnalysisResult analyze(clang::ASTContext &Context, clang::Preprocessor &PP,
                       const AnalysisOptions &Options);

} // namespace memrewrite

#endif
