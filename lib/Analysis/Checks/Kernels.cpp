// Kernels have an AST of their own, so only text and numbers cross over.
#include "Checks/Kernels.h"

#include "Checks/KernelNames.h"
#include "Source/Effects.h"

namespace memrewrite::analysis {
namespace {

using Passing = KernelArgument::Passing;

/// What a type is to both sides.
struct Representation {
  enum class Kind { Integer, Real, Pointer, Aggregate, Unknown };
  Kind Is = Kind::Unknown;
  /// Of all of it, and of one component of a vector.
  uint64_t Bytes = 0, ComponentBytes = 0;

  bool isNumber() const { return Is == Kind::Integer || Is == Kind::Real; }
};
using Kind = Representation::Kind;

class ArgumentChecker {
public:
  ArgumentChecker(Unit &U, const OpenLoop *L, const FunctionDecl *Kernel,
                  unsigned Index, const Passed &Given)
      : U(U), L(L), Kernel(Kernel), Theirs(Kernel->getASTContext()),
        Index(Index), Type(Kernel->getParamDecl(Index)->getType()),
        Written(Given.Written), Planned(*Given.Planned) {}

  void check();

private:
  std::string parameter() const;
  Remark report(Mistake Is, const Twine &Message);
  void checkValue();
  void checkElements(QualType Element);
  void checkRole();

  Unit &U;
  const OpenLoop *L;
  const FunctionDecl *Kernel;
  const ASTContext &Theirs;
  unsigned Index;
  QualType Type;
  const clang::Expr *Written;
  const KernelArgument &Planned;
};

} // namespace

/// Clang puts `int` for a name that only the kernel's build options define.
static bool isGuessed(QualType Type) {
  if (const auto *Alias = Type->getAs<TypedefType>())
    return Alias->getDecl()->isInvalidDecl() || isGuessed(Alias->desugar());
  if (const ArrayType *Dimension = Type->getAsArrayTypeUnsafe())
    return isGuessed(Dimension->getElementType());
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
           return isGuessed(Field->getType());
         });
}

static Representation representationOf(QualType Type, const ASTContext &AST) {
  Representation Is;
  if (Type.isNull() || isGuessed(Type) || Type->containsErrors() ||
      Type->isDependentType() || Type->isIncompleteType() ||
      !Type->isConstantSizeType() || Type->isOpenCLSpecificType() ||
      (Type->getAsTagDecl() && Type->getAsTagDecl()->isInvalidDecl()))
    return Is;
  Type = Type.getAtomicUnqualifiedType();
  Is.Bytes = AST.getTypeSizeInChars(Type).getQuantity();
  if (const auto *Vector = Type->getAs<VectorType>())
    Type = Vector->getElementType();
  Is.ComponentBytes = AST.getTypeSizeInChars(Type).getQuantity();
  // The host holds a `half` in an integer.
  Is.Is = Type->isIntegralOrEnumerationType() || Type->isHalfType() ||
                  Type->isFloat16Type()
              ? Kind::Integer
          : Type->isRealFloatingType()                     ? Kind::Real
          : Type->isPointerType() || Type->isNullPtrType() ? Kind::Pointer
                                                           : Kind::Aggregate;
  return Is;
}

static std::string placeOf(const Decl *D) {
  PresumedLoc Loc =
      D->getASTContext().getSourceManager().getPresumedLoc(D->getLocation());
  return Loc.isValid()
             ? (Twine(Loc.getFilename()) + ":" + Twine(Loc.getLine())).str()
             : "";
}

static void noteKernel(Remark &Made, const FunctionDecl *Kernel,
                       SourceRange Where) {
  Made.note(Where,
            "kernel " + quote(Kernel) + " is declared at " + placeOf(Kernel));
}

std::string ArgumentChecker::parameter() const {
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  Type.getUnqualifiedType().print(Stream, Theirs.getPrintingPolicy(),
                                  Kernel->getParamDecl(Index)->getName());
  return "parameter " + quote(Text) + " of kernel " + quote(Kernel);
}

Remark ArgumentChecker::report(Mistake Is, const Twine &Message) {
  const Marker *Mark = U.Marks.of(Written);
  SourceRange Where = Mark ? Mark->Where : Written->getSourceRange();
  Remark Made = U.Report(Is, Where, Message);
  noteKernel(Made, Kernel, Where);
  return Made;
}

/// "cl_int" for `int`; empty if the host has no such scalar.
static std::string hostNameOf(QualType Type, const Representation &Is) {
  if (!Type->isBuiltinType() || Type->isHalfType() || Type->isBooleanType())
    return "";
  if (Is.Is == Kind::Real)
    return Is.Bytes == 4 ? "cl_float" : "cl_double";
  const char *Name = Is.Bytes == 1   ? "char"
                     : Is.Bytes == 2 ? "short"
                     : Is.Bytes == 4 ? "int"
                                     : "long";
  return std::string(Type->isUnsignedIntegerType() ? "cl_u" : "cl_") + Name;
}

void ArgumentChecker::checkValue() {
  Representation Host = representationOf(Written->getType(), U.AST);
  Representation Device = representationOf(Type, Theirs);
  if (Host.Is == Kind::Unknown || Device.Is == Kind::Unknown)
    return;
  std::string Given = quote(Written->getType(), U.AST);
  std::string Problem;
  if (Device.Is == Kind::Pointer) {
    // A cl_mem, an SVM pointer, a class that wraps one, or NULL.
    if (Host.isNumber() && !isa<GNUNullExpr>(bare(Written)))
      Problem = " is a pointer, but is given a value of type " + Given;
  } else if (Host.Is == Kind::Pointer) {
    Problem = " is a value, but is given the pointer or handle " + Given;
  } else if (!U.language().hasKernelObjects()) {
    return; // A C function converts its arguments.
  } else if (Host.Bytes != Device.Bytes) {
    Problem = " has " + counted(Device.Bytes, "byte") +
              ", but its argument of type " + Given + " has " +
              std::to_string(Host.Bytes);
  } else if (Host.isNumber() && Device.isNumber() && Host.Is != Device.Is) {
    Problem = " is given the bits of " + Given + ", without a conversion";
  }
  if (Problem.empty())
    return;
  Remark Made = report(Mistake::KernelArgumentType, parameter() + Problem);
  if (!Host.isNumber() || !Device.isNumber() ||
      hostNameOf(Type, Device).empty())
    return;
  const clang::Expr *Value = Written;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Written))
    Value = asWritten(Cast->getSubExprAsWritten());
  std::optional<std::string> Text = U.File.spellingOf(Value->getSourceRange());
  std::string Name = hostNameOf(Type, Device);
  if (!Text || isa<InitListExpr>(Value))
    return;
  Made.replace(Written->getSourceRange(),
               U.isCxx() ? "static_cast<" + Name + ">(" + *Text + ")"
               : isPostfix(Value) || isa<FloatingLiteral>(Value)
                   ? "(" + Name + ")" + *Text
                   : "(" + Name + ")(" + *Text + ")");
}

void ArgumentChecker::checkElements(QualType Element) {
  Representation Host = representationOf(Element, U.AST);
  Representation Device = representationOf(Type->getPointeeType(), Theirs);
  // Kernels see structs as their fields, scalars as vectors, and all as bytes.
  bool Differ = Host.isNumber() && Device.isNumber()
                    ? Device.ComponentBytes > 1 &&
                          (Host.Is != Device.Is ||
                           Host.ComponentBytes != Device.ComponentBytes)
                    : Host.Is == Kind::Aggregate &&
                          Device.Is == Kind::Aggregate &&
                          Host.Bytes != Device.Bytes;
  const char *Kinds = Host.ComponentBytes != Device.ComponentBytes ? "elements"
                      : Device.Is == Kind::Real ? "floating-point numbers"
                                                : "integers";
  if (Differ)
    report(Mistake::KernelArgumentType,
           parameter() + " points to " + Kinds + " of " +
               counted(Device.ComponentBytes, "byte") + ", but is given " +
               quote(Element.getUnqualifiedType(), U.AST) + " elements of " +
               counted(Host.ComponentBytes, "byte"));
}

static bool isReadOnlyPointer(QualType Type) {
  QualType Target = Type->getPointeeType();
  return !Target.isNull() &&
         (Target.isConstQualified() ||
          Target.getAddressSpace() == LangAS::opencl_constant);
}

void ArgumentChecker::checkRole() {
  const Use &Chunk = L->Planned.Uses[Planned.UseIndex];
  const UseFacts &Facts = L->Facts[Planned.UseIndex];
  const Marker *Role = roleOf(U, Written);
  std::string Name = quote(Chunk.Host.Name.Text);
  if (isReduction(Chunk.Does) && Type->getPointeeType()->isHalfType())
    report(Mistake::ReductionType,
           Role->Name + " would combine the elements of " + Name +
               " as integers, but " + parameter() +
               " holds half-precision numbers; reduce into floats");
  // A later kernel may well read what an earlier one wrote.
  bool IsFirst = Facts.Roles[0]->Mark.Where == Role->Where;
  if (isDownloaded(Chunk.Does) && !isUploaded(Chunk.Does) && IsFirst &&
      !(Chunk.Zeroed && Facts.Roles.size() > 1) && isReadOnlyPointer(Type))
    report(Mistake::KernelRole, Role->Name + " needs " + Name +
                                    " to be written, but " + parameter() +
                                    " is read-only");
  else if (isUploaded(Chunk.Does) && !isDownloaded(Chunk.Does) &&
           writesThrough(Kernel, Index))
    report(Mistake::KernelWritesInput, Role->Name + " makes " + Name +
                                           " read-only, but " + parameter() +
                                           " is written through");
}

void ArgumentChecker::check() {
  bool IsPointer = Type->isPointerType();
  bool IsLocal = IsPointer && Type->getPointeeType().getAddressSpace() ==
                                  LangAS::opencl_local;
  if (IsLocal != (Planned.As == Passing::Local)) {
    report(Mistake::KernelArgumentType,
           parameter() + (IsLocal ? " needs MR_LOCAL"
                                  : " is not in local memory, but is given "
                                    "MR_LOCAL"));
  } else if (IsLocal) {
    const auto *Size =
        cast<UnaryExprOrTypeTraitExpr>(U.Marks.of(Written)->Arguments[0]);
    // A count of bytes suits any type.
    if (!Size->getArgumentType()->isCharType())
      checkElements(Size->getArgumentType());
  } else if (Planned.As == Passing::Value) {
    checkValue();
  } else if (!IsPointer) {
    report(Mistake::KernelArgumentType,
           parameter() + " is a value, but is given a buffer");
  } else if (Planned.As != Passing::Buffer) {
    checkElements(L->Facts[Planned.UseIndex].Element);
    checkRole();
  }
}

const FunctionDecl *checkAgainstKernel(Unit &U, const Site &Launch,
                                       const OpenLoop *L,
                                       ArrayRef<Passed> Arguments) {
  const clang::Expr *Named = Launch.Mark.Arguments[1];
  const FunctionDecl *Kernel = kernelNamedBy(U, Named);
  if (!Kernel) {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(namedBy(Named));
    return Function && Function->getNumParams() == Arguments.size() ? Function
                                                                    : nullptr;
  }
  if (llvm::any_of(Arguments, [](const Passed &Given) {
        return isa<PackExpansionExpr>(Given.Written);
      }))
    return nullptr;
  if (Kernel->getNumParams() != Arguments.size()) {
    Remark Made = U.Report(Mistake::KernelArgumentCount, Launch.Mark.Where,
                           "kernel " + quote(Kernel) + " takes " +
                               counted(Kernel->getNumParams(), "argument") +
                               ", but is given " + Twine(Arguments.size()));
    noteKernel(Made, Kernel, Named->getSourceRange());
    return nullptr;
  }
  for (auto [Index, Given] : llvm::enumerate(Arguments))
    if (Given.Planned && !Kernel->getParamDecl(Index)->isInvalidDecl())
      ArgumentChecker(U, L, Kernel, Index, Given).check();
  return Kernel;
}

} // namespace memrewrite::analysis
