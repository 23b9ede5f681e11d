// Under MR_OVERLAP a chunk's own rows start at min(before, c.offset), so only
// the offset tells how they lie against those of an array without it.
#include "Checks/ShiftedRows.h"

#include "Source/Syntax.h"

namespace memrewrite::analysis {
namespace {

struct GivenChunk {
  const Marker *Role;
  const Use *Planned;
};

} // namespace

/// The `before` of its MR_OVERLAP.
static StringRef overlapBefore(const Use &Chunk) {
  return Chunk.Extra && Chunk.Extra->Kind == ExtraRows::Style::Overlap
             ? StringRef(Chunk.Extra->Before.Text)
             : "0";
}

static bool isShiftedFrom(const Use &Overlapped, const Use &Other) {
  const StringRef Ours = overlapBefore(Overlapped);
  const StringRef Theirs = overlapBefore(Other);
  // Two names may have one value.
  unsigned More = 0, Fewer = 0;
  return !Theirs.getAsInteger(0, Fewer) &&
         (Ours.getAsInteger(0, More) ? Fewer == 0 : More > Fewer);
}

/// Whether the body may tell a kernel which chunk it has.
static bool mayGiveOffset(const Unit &U, const OpenLoop &L, unsigned Depth) {
  llvm::SmallPtrSet<const Stmt *, 4> Targets;
  bool May = false;
  walk(L.Levels[Depth]->Body, [&](const Stmt *S, Path) {
    const Marker *Mark = U.Marks.calledBy(S);
    if (Mark && Mark->isRole())
      return false;
    if (Mark && Mark->isStatement() && !Mark->Arguments.empty())
      Targets.insert(bare(Mark->Arguments[0]));
    if (!isa<DeclRefExpr, MemberExpr>(S) || Targets.contains(S))
      return true;
    const auto *Name = cast<clang::Expr>(S);
    if (const auto *Field = dyn_cast<MemberExpr>(Name);
        Field && L.isChunk(Field->getBase())) {
      May |= L.depthOf(Field, "offset") == Depth;
      return false;
    }
    // The body may count the chunks itself.
    const ValueDecl *Named = namedBy(Name);
    May |=
        L.depthOf(Name) == Depth ||
        (Named && !L.isChunk(Name) && Name->getType()->isIntegerType() &&
         U.Found.Names.placeOf(Named).Time < L.Levels[Depth]->At.Time &&
         !U.Found.changesOf(Named, L.Header.At.Time, L.Header.EndTime).empty());
    return true;
  });
  return May;
}

static SmallVector<GivenChunk> chunksGivenBy(const Unit &U, const OpenLoop &L,
                                             const Stmt *S, unsigned Depth) {
  ArrayRef<const clang::Expr *> Arguments;
  if (const auto *Grid = dyn_cast<CUDAKernelCallExpr>(S))
    Arguments = {Grid->getArgs(), Grid->getNumArgs()};
  else if (const Marker *Mark = U.Marks.calledBy(S);
           Mark && Mark->Is == Macro::Launch)
    Arguments = Mark->Arguments;
  SmallVector<GivenChunk> Given;
  for (const clang::Expr *Argument : Arguments) {
    const Marker *Role = roleOf(U, Argument);
    const std::optional<unsigned> Index = Role ? L.useOf(*Role) : std::nullopt;
    const Use *Chunk = Index ? &L.Planned.Uses[*Index] : nullptr;
    if (Chunk && Chunk->Cases.empty() && cutsOf(*Chunk).size() == 1 &&
        cutsOf(*Chunk)[0].Depth == Depth)
      Given.push_back({Role, Chunk});
  }
  return Given;
}

static void warnOfShift(Unit &U, GivenChunk Other, ArrayRef<GivenChunk> All) {
  // Scratch stands for no rows of the host's.
  if (Other.Planned->Does == Role::Scratch)
    return;
  const auto *Overlapped = llvm::find_if(All, [&](GivenChunk Each) {
    return isShiftedFrom(*Each.Planned, *Other.Planned);
  });
  if (Overlapped == All.end())
    return;
  const std::string Name = quote(Overlapped->Planned->Host.Name.Text);
  U.Report(Mistake::ShiftedRows, Other.Role->Where,
           "in all chunks but the first, one index names different rows of " +
               quote(Other.Planned->Host.Name.Text) + " and " + Name +
               "; give both the same MR_OVERLAP, or the kernel the offset")
      .note(Overlapped->Role->Where, Name + " starts earlier");
}

/// With rows only before its own, MR_ROWS less `this_run` is the shift.
static bool mayCountShift(const OpenLoop &L) {
  return llvm::any_of(L.Planned.Mentions, [&](const Mention &Each) {
    if (Each.Of != Mention::Subject::Rows)
      return false;
    const Use &Chunk = L.Planned.Uses[Each.UseIndex];
    return overlapBefore(Chunk) != "0" && Chunk.Extra->After.Text == "0";
  });
}

void warnOfShiftedRows(Unit &U, const OpenLoop &L) {
  if (llvm::all_of(
          L.Planned.Uses,
          [](const Use &Each) { return overlapBefore(Each) == "0"; }) ||
      mayCountShift(L))
    return;
  for (unsigned Depth = 0; Depth < L.Levels.size(); ++Depth) {
    // From a later row on, the shift can be the same in every chunk.
    if (L.Planned.at(Depth).From || mayGiveOffset(U, L, Depth))
      continue;
    walk(L.Levels[Depth]->Body, [&](const Stmt *S, Path) {
      const SmallVector<GivenChunk> Given = chunksGivenBy(U, L, S, Depth);
      for (GivenChunk Each : Given)
        warnOfShift(U, Each, Given);
      return true;
    });
  }
}

} // namespace memrewrite::analysis
