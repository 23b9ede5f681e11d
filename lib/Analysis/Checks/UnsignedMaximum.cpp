// The idiom needs a buffer of zeros. MR_MAX starts at minus infinity, whose
// bits are above those of every positive number.
#include "Checks/UnsignedMaximum.h"

#include "Source/Syntax.h"

namespace memrewrite::analysis {

static bool isUnsignedMaximum(const CallExpr *Call) {
  if (!llvm::is_contained({"atomicMax", "atomicMax_block", "atomicMax_system",
                           "atom_max", "atomic_max", "atomic_fetch_max",
                           "atomic_fetch_max_explicit"},
                          calleeName(Call)))
    return false;
  const QualType Target = Call->getArg(0)->getType()->getPointeeType();
  return !Target.isNull() &&
         Target.getAtomicUnqualifiedType()->isUnsignedIntegerType();
}

static bool pointsInto(const clang::Expr *E, const ParmVarDecl *Parameter) {
  llvm::SmallPtrSet<const ValueDecl *, 4> Seen;
  while (E) {
    const auto *Variable =
        dyn_cast_or_null<VarDecl>(namedBy(uncast(pointedInto(E))));
    if (Variable == Parameter)
      return true;
    E = Variable && Seen.insert(Variable).second ? Variable->getInit()
                                                 : nullptr;
  }
  return false;
}

/// Follows the parameter into the functions of the kernel's file.
static bool reachesUnsignedMaximum(const FunctionDecl *Kernel, unsigned Index) {
  SmallVector<const ParmVarDecl *> Pending;
  llvm::SmallPtrSet<const ParmVarDecl *, 4> Seen;
  auto Follow = [&](const FunctionDecl *Function, unsigned K) {
    Function = Function ? definitionInMainFile(Function) : nullptr;
    if (Function && K < Function->getNumParams() &&
        Seen.insert(Function->getParamDecl(K)).second)
      Pending.push_back(Function->getParamDecl(K));
  };
  Follow(Kernel, Index);
  bool Reaches = false;
  while (!Pending.empty() && !Reaches) {
    const ParmVarDecl *Parameter = Pending.pop_back_val();
    const auto *Function = cast<FunctionDecl>(Parameter->getDeclContext());
    walk(Function->getBody(), [&](const Stmt *S, Path) {
      const auto *Call = dyn_cast<CallExpr>(S);
      if (!Call || isa<CXXOperatorCallExpr>(Call))
        return true;
      for (unsigned K = 0; K < Call->getNumArgs(); ++K)
        if (pointsInto(Call->getArg(K), Parameter)) {
          Reaches |= K == 0 && isUnsignedMaximum(Call);
          Follow(Call->getDirectCallee(), K);
        }
      return true;
    });
  }
  return Reaches;
}

void warnOfUnsignedMaximum(Unit &U, const OpenLoop &L,
                           const FunctionDecl *Kernel, unsigned Index,
                           const clang::Expr *Argument) {
  const Marker *Role = roleOf(U, Argument);
  const std::optional<unsigned> Used =
      Role && Role->Is == Macro::Max ? L.useOf(*Role) : std::nullopt;
  if (!Used || L.Facts[*Used].Element.isNull() ||
      !L.Facts[*Used].Element->isRealFloatingType() ||
      !reachesUnsignedMaximum(Kernel, Index))
    return;
  U.Report(Mistake::UnsignedMaximum, Role->Where,
           quote(L.Planned.Uses[*Used].Host.Name.Text) +
               " starts as minus infinity, which kernel " + quote(Kernel) +
               " cannot exceed by comparing unsigned integers; compare signed "
               "ones");
}

} // namespace memrewrite::analysis
