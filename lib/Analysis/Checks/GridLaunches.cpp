#include "Checks/GridLaunches.h"

#include "Checks/UnsignedMaximum.h"
#include "Source/Syntax.h"

namespace memrewrite::analysis {

/// The `x` of `&x`, if that is a variable on the host's stack.
static const VarDecl *localPointedTo(const clang::Expr *E) {
  const auto *Address = dyn_cast<UnaryOperator>(uncast(E));
  const auto *Name = Address && Address->getOpcode() == UO_AddrOf
                         ? dyn_cast<DeclRefExpr>(bare(Address->getSubExpr()))
                         : nullptr;
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() &&
                 !Variable->getType()->isReferenceType()
             ? Variable
             : nullptr;
}

static void checkNotOnHost(Reader &R, const clang::Expr *Argument) {
  const ValueDecl *Host = localPointedTo(Argument);
  if (!Host)
    Host = annotatedBy(R, pointedInto(Argument));
  if (Host)
    R.refuse(Mistake::MissingRole, asWritten(Argument),
             quote(Host) + " is passed without a role, so the kernel would get "
                           "its host address")
        .declared(Host);
}

static void checkFirstUse(Reader &R, const OpenLoop &L, const Marker &Mark,
                          QualType Parameter) {
  const std::optional<unsigned> Index = L.useOf(Mark);
  if (!Index || L.Facts[*Index].Roles[0]->Mark.Identity != Mark.Identity)
    return;
  const Use &Chunk = L.Planned.Uses[*Index];
  if (Chunk.Does == Role::Out && Parameter->getPointeeType().isConstQualified())
    R.refuse(Mistake::KernelRole, Mark.Where,
             quote(Chunk.Host.Name.Text) +
                 " is only an output, but its first kernel takes it as const; "
                 "is it MR_IN?");
}

void checkGridLaunches(Reader &R, const OpenLoop &L) {
  walk(L.Header.Body, [&](const Stmt *S, Path) {
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S);
    if (!Launch)
      return true;
    for (auto [Index, Argument] : llvm::enumerate(Launch->arguments())) {
      if (!Argument->getType()->isObjectPointerType())
        continue;
      warnOfUnsignedMaximum(R.U, L, Launch->getDirectCallee(), Index, Argument);
      const Marker *Mark = R.U.Marks.of(asWritten(Argument));
      if (!Mark)
        checkNotOnHost(R, Argument);
      else if (Mark->Is == Macro::Out && Launch->getDirectCallee())
        checkFirstUse(R, L, *Mark, Argument->getType());
    }
    return true;
  });
}

} // namespace memrewrite::analysis
