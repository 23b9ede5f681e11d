#include "Findings.h"

#include "ClangVersions.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace memrewrite {

void printFindings(ArrayRef<Finding> Findings, CompilerInstance &Compiler,
                   raw_ostream &OS) {
  // Not through Clang's engine, which -w and its limit on errors would silence.
  TextDiagnostic Printer(OS, Compiler.getLangOpts(),
                         asArgument(Compiler.getDiagnosticOpts()));
  auto StartOf = [&](CharSourceRange Range) {
    return FullSourceLoc(Range.getBegin(), Compiler.getSourceManager());
  };
  for (const Finding &F : Findings) {
    Printer.emitDiagnostic(
        StartOf(F.Where),
        F.Kind->IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning,
        F.Message + " [memrewrite-" + F.Kind->Name.str() + "]", F.Where,
        F.Fixes);
    for (const Finding::Note &N : F.Notes)
      Printer.emitDiagnostic(StartOf(N.Where), DiagnosticsEngine::Note,
                             N.Message, N.Where, {});
  }
}

static std::optional<Edit> asEdit(const FixItHint &Hint,
                                  const CompilerInstance &Compiler) {
  const SourceManager &SM = Compiler.getSourceManager();
  CharSourceRange Where =
      Lexer::makeFileCharRange(Hint.RemoveRange, SM, Compiler.getLangOpts());
  if (Where.isInvalid() || !SM.isWrittenInMainFile(Where.getBegin()))
    return std::nullopt;
  return Edit{
      {SM.getFileOffset(Where.getBegin()), SM.getFileOffset(Where.getEnd())},
      Hint.CodeToInsert};
}

static bool collide(Range A, Range B) {
  return A == B || (A.Begin < B.End && B.Begin < A.End);
}

std::vector<Edit> collectFixes(ArrayRef<Finding> Findings,
                               const CompilerInstance &Compiler) {
  std::vector<Edit> Edits;
  for (const Finding &F : Findings) {
    std::vector<Edit> Repair;
    for (const FixItHint &Hint : F.Fixes) {
      std::optional<Edit> Change = asEdit(Hint, Compiler);
      if (Change && llvm::none_of(Edits, [&](const Edit &Earlier) {
            return collide(Earlier.Where, Change->Where);
          }))
        Repair.push_back(std::move(*Change));
    }
    if (Repair.size() == F.Fixes.size())
      llvm::append_range(Edits, Repair);
  }
  llvm::stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::tie(A.Where.Begin, A.Where.End) <
           std::tie(B.Where.Begin, B.Where.End);
  });
  return Edits;
}

} // namespace memrewrite
