#include "FileFacts.h"

#include "clang/Lex/Preprocessor.h"

namespace memrewrite::analysis {

static void addLineMark(const Unit &U, unsigned Offset, Plan &Made) {
  PresumedLoc Loc = U.SM.getPresumedLoc(U.File.locationOf(Offset));
  if (Loc.isValid())
    Made.Lines.push_back({Offset, Loc.getLine(), Loc.getFilename()});
}

static void addLineMarks(const Unit &U, Plan &Made) {
  for (const FileText::Directive &D : U.File.directives()) {
    if (D.name() != "line" &&
        !(D.Line.size() > 1 && D.Line[1].is(tok::numeric_constant)))
      continue;
    size_t End = U.File.text().find('\n', D.Line.back().end());
    if (End != StringRef::npos)
      addLineMark(U, End + 1, Made);
  }
}

static void addFileScopeNames(const DeclContext *Scope, Plan &Made) {
  for (const Decl *D : Scope->noload_decls()) {
    if (isa<LinkageSpecDecl, EnumDecl>(D))
      addFileScopeNames(cast<DeclContext>(D), Made);
    if (const auto *Named = dyn_cast<NamedDecl>(D);
        Named && Named->getIdentifier())
      Made.TakenNames.insert(Named->getName());
  }
}

static void addTakenNames(const Unit &U, Plan &Made) {
  SmallVector<const IdentifierInfo *> Pending;
  auto Take = [&](const IdentifierInfo *Name) {
    if (Name && Made.TakenNames.insert(Name->getName()).second)
      Pending.push_back(Name);
  };
  for (const Word &W : U.File.words())
    Take(W.Name);
  while (!Pending.empty())
    for (const MacroDirective *D =
             U.PP.getLocalMacroDirectiveHistory(Pending.pop_back_val());
         D; D = D->getPrevious())
      if (const auto *Definition = dyn_cast<DefMacroDirective>(D))
        for (const Token &Inner : Definition->getInfo()->tokens())
          if (Definition->getInfo()->getParameterNum(
                  Inner.getIdentifierInfo()) < 0)
            Take(Inner.getIdentifierInfo());
  llvm::for_each(U.Found.NamesFromMacros, Take);
  addFileScopeNames(U.AST.getTranslationUnitDecl(), Made);
}

void addFileFacts(const Unit &U, Plan &Made) {
  addLineMark(U, 0, Made);
  if (!Made.HasAnnotations)
    return;
  addLineMarks(U, Made);
  addTakenNames(U, Made);
  for (const auto &Entry : U.PP.macros())
    Made.MacroNames.insert(Entry.first->getName());
}

} // namespace memrewrite::analysis
