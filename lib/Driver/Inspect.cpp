#include "Inspect.h"

#include "Findings.h"
#include "ParsedFile.h"

namespace memrewrite {

/// Kernels often need macros that the program supplies only at run time. Then
/// the signatures must do, as far as they can be read. Null after an error
/// that no macro explains, such as a missing header.
static std::unique_ptr<ParsedFile> parseKernels(const Command &How) {
  auto Parsed = ParsedFile::parse(How, {.Quiet = true});
  if (!Parsed || !Parsed->hasErrors())
    return Parsed;
  Parsed = ParsedFile::parse(How, {.SkipBodies = true, .Quiet = true});
  if (!Parsed || !Parsed->compiler().getDiagnostics().hasFatalErrorOccurred())
    return Parsed;
  // Once more, to print the errors.
  ParsedFile::parse(How, {.SkipBodies = true});
  return nullptr;
}

Inspection inspect(const Command &How, const Settings &Options,
                   llvm::ArrayRef<std::string> Kernels,
                   std::optional<llvm::StringRef> Text) {
  Inspection Result;
  Result.HasErrors = true;
  std::unique_ptr<ParsedFile> File = ParsedFile::parse(How, {Text});
  if (!File)
    return Result;
  const clang::SourceManager &SM = File->compiler().getSourceManager();
  // Clang has said why if there is no text: it is UTF-16, say.
  std::optional<llvm::StringRef> Bytes =
      SM.getBufferDataOrNone(SM.getMainFileID());
  if (!Bytes)
    return Result;
  Result.Text = *Bytes;
  Result.FilesRead = File->filesRead();
  llvm::append_range(Result.FilesRead, How.ResponseFiles);
  Result.TestedByForcedHeaders = File->testedByForcedHeaders();
  Result.HasErrors = File->hasErrors();

  AnalysisOptions Inputs{Options, {}, File->skipped()};
  std::vector<std::unique_ptr<ParsedFile>> KernelFiles;
  for (const std::string &Path : Kernels) {
    auto Parsed = parseKernels(commandForKernels(Path, How));
    if (!Parsed) {
      llvm::errs() << "note: --kernels read '" << Path << "' as OpenCL C\n";
      Result.HasErrors = true;
      continue;
    }
    llvm::append_range(Result.FilesRead, Parsed->filesRead());
    Inputs.Kernels.push_back(&Parsed->compiler().getASTContext());
    KernelFiles.push_back(std::move(Parsed));
  }

  clang::CompilerInstance &Compiler = File->compiler();
  AnalysisResult Analysis =
      analyze(Compiler.getASTContext(), Compiler.getPreprocessor(), Inputs);
  printFindings(Analysis.Findings, Compiler, llvm::errs());
  Result.HasErrors |= llvm::any_of(
      Analysis.Findings, [](const Finding &F) { return F.Kind->IsError; });
  Result.Fixes = collectFixes(Analysis.Findings, Compiler);
  Result.FilePlan = std::move(Analysis.FilePlan);
  return Result;
}

} // namespace memrewrite
