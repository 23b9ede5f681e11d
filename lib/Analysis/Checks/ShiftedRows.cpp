// Under MR_OVERLAP a chunk's own rows start at min(before, c.offset), so only
// the offset tells how they lie against those of an array without it.
#include "Checks/ShiftedRows.h"

#include "Source/Syntax.h"

namespace memrewrite::analysis {
namespace {

struct GivenChunk {
  const Marker *Role;
  const Use *Planned;
  /// The widths of its MR_OVERLAP. Unset if they are not constant.
  std::optional<int64_t> Before = 0, After = 0;
};

/// What a body reads that could tell its kernels the shift.
struct Clues {
  bool Offset = false, OwnRows = false, AllRows = false;
};

} // namespace

static ArrayRef<const clang::Expr *> argumentsOfLaunch(const Unit &U,
                                                       const Stmt *S) {
  if (const auto *Grid = dyn_cast<CUDAKernelCallExpr>(S))
    return {Grid->getArgs(), Grid->getNumArgs()};
  const Marker *Mark = U.Marks.calledBy(S);
  if (Mark && Mark->Is == Macro::Launch)
    return Mark->Arguments;
  return {};
}

static Clues cluesIn(const Unit &U, const OpenLoop &L, unsigned Depth) {
  llvm::SmallPtrSet<const Stmt *, 4> Targets;
  Clues Found;
  walk(L.Levels[Depth]->Body, [&](const Stmt *S, Path Ancestors) {
    if (const Marker *Mark = U.Marks.calledBy(S)) {
      Found.AllRows |= Mark->Is == Macro::Rows;
      if (Mark->isStatement() && !Mark->Arguments.empty())
        Targets.insert(bare(Mark->Arguments[0]));
      return !Mark->isRole();
    }
    if (const auto *Field = dyn_cast<MemberExpr>(S);
        Field && L.isChunk(Field->getBase())) {
      Found.Offset |= L.depthOf(Field, "offset") == Depth;
      Found.OwnRows |= L.depthOf(Field, "this_run") == Depth;
      return false;
    }
    // Whoever is given the chunk can read its offset. A capture gives nothing.
    Found.Offset |= isa<DeclRefExpr>(S) && !Targets.contains(S) &&
                    L.depthOf(cast<DeclRefExpr>(S)) == Depth &&
                    (Ancestors.empty() || !isa<LambdaExpr>(Ancestors.back()));
    return true;
  });
  return Found;
}

/// Whether an argument comes from a variable that may count the chunks.
static bool isGivenCounter(const Unit &U, const OpenLoop &L,
                           ArrayRef<const clang::Expr *> Arguments) {
  SmallVector<const clang::Expr *> Pending(Arguments);
  llvm::SmallPtrSet<const ValueDecl *, 8> Seen;
  auto Changes = [&](const Stmt *S) {
    const ValueDecl *Named = isa<DeclRefExpr, MemberExpr>(S)
                                 ? namedBy(cast<clang::Expr>(S))
                                 : nullptr;
    if (!Named || !Seen.insert(Named).second)
      return false;
    if (const auto *Variable = dyn_cast<VarDecl>(Named);
        Variable && Variable->isLocalVarDecl() && Variable->getInit())
      Pending.push_back(Variable->getInit());
    return Named->getType()->isIntegerType() &&
           !U.Found.changesOf(Named, L.Header.At.Time, L.Header.EndTime)
                .empty();
  };
  while (!Pending.empty())
    if (findBelow(Pending.pop_back_val(), Changes))
      return true;
  return false;
}

/// Unset unless the argument is a chunk of rows that this loop alone cuts.
static std::optional<GivenChunk> chunkOf(const Unit &U, const OpenLoop &L,
                                         const clang::Expr *Argument,
                                         unsigned Depth) {
  const Marker *Role = roleOf(U, Argument);
  const std::optional<unsigned> Index = Role ? L.useOf(*Role) : std::nullopt;
  if (!Index)
    return std::nullopt;
  GivenChunk Given{Role, &L.Planned.Uses[*Index]};
  const std::vector<Cut> Cuts = cutsOf(*Given.Planned);
  if (Cuts.size() != 1 || Cuts[0].Depth != Depth || Given.Planned->Offsets ||
      !Given.Planned->Cases.empty())
    return std::nullopt;
  for (const Site *Mention : L.Facts[*Index].Roles)
    for (const clang::Expr *Each : Mention->Mark.Arguments)
      if (const Marker *Option = U.Marks.of(Each);
          Option && Option->Is == Macro::Overlap &&
          Option->Arguments.size() == 2) {
        Given.Before = constantValue(Option->Arguments[0], U.AST);
        Given.After = constantValue(Option->Arguments[1], U.AST);
      }
  return Given;
}

static bool isShiftedFrom(const GivenChunk &Overlapped, const GivenChunk &Other,
                          Clues Found) {
  // With rows only before its own, MR_ROWS less `this_run` is the shift.
  if (Overlapped.After == 0 && Found.AllRows && Found.OwnRows)
    return false;
  // Scratch stands for no rows of the host's, and two names may have one value.
  return Other.Planned->Does != Role::Scratch && Other.Before &&
         (Overlapped.Before ? *Overlapped.Before > *Other.Before
                            : *Other.Before == 0);
}

static void warnOfShift(Unit &U, const GivenChunk &Overlapped,
                        const GivenChunk &Other) {
  const std::string Name = quote(Overlapped.Planned->Host.Name.Text);
  U.Report(Mistake::ShiftedRows, Other.Role->Where,
           "the rows of " + quote(Other.Planned->Host.Name.Text) +
               " line up with those of " + Name +
               " differently in the first chunk than in later ones; " +
               (isOffsets(Other.Planned->Does)
                    ? "use MR_HALO, which shifts all chunks alike"
                    : "give both the same MR_OVERLAP"))
      .note(Overlapped.Role->Where,
            "MR_OVERLAP adds no rows before the first of " + Name);
}

static void warnOfLaunchShifts(Unit &U, const OpenLoop &L, unsigned Depth,
                               ArrayRef<const clang::Expr *> Arguments,
                               Clues Found) {
  SmallVector<GivenChunk> Chunks;
  for (const clang::Expr *Argument : Arguments)
    if (std::optional<GivenChunk> Given = chunkOf(U, L, Argument, Depth))
      Chunks.push_back(*Given);
  if (isGivenCounter(U, L, Arguments))
    return;
  for (const GivenChunk &Other : Chunks)
    for (const GivenChunk &Overlapped : Chunks)
      if (isShiftedFrom(Overlapped, Other, Found)) {
        warnOfShift(U, Overlapped, Other);
        break;
      }
}

void warnOfShiftedRows(Unit &U, const OpenLoop &L) {
  if (llvm::none_of(L.Planned.Uses, [](const Use &Each) {
        return Each.Extra && Each.Extra->Kind == ExtraRows::Style::Overlap;
      }))
    return;
  for (unsigned Depth = 0; Depth < L.Levels.size(); ++Depth) {
    const Clues Found = cluesIn(U, L, Depth);
    // From a later row on, the shift can be the same in every chunk.
    const std::optional<Expr> &From = L.Planned.at(Depth).From;
    if (Found.Offset || (From && From->Text != "0"))
      continue;
    walk(L.Levels[Depth]->Body, [&](const Stmt *S, Path) {
      warnOfLaunchShifts(U, L, Depth, argumentsOfLaunch(U, S), Found);
      return true;
    });
  }
}

} // namespace memrewrite::analysis
