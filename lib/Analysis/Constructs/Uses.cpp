#include "Constructs/Uses.h"

#include "Constructs/Ragged.h"
#include "Constructs/Streams.h"
#include "Constructs/Tiles.h"
#include "Source/Syntax.h"
#include "llvm/ADT/StringMap.h"

namespace memrewrite::analysis {
namespace {

class UseReader {
public:
  UseReader(Reader &R, OpenLoop &L) : R(R), U(R.U), L(L) {}

  void read();

private:
  void merge(unsigned Index, const RoleUse &Read, const RoleUse &First);
  void makeUses(ArrayRef<RoleUse> Roles);
  std::optional<Mention> readSvm(const Marker &Mark);
  std::optional<Mention> readMeasure(const Marker &Mark);

  Reader &R;
  Unit &U;
  OpenLoop &L;
  /// By identity. Refused arrays are here too, without uses.
  llvm::StringMap<SmallVector<unsigned, 1>> UsesOfArray;
  /// For each use, the first role with options.
  DenseMap<unsigned, const RoleUse *> Optioned;
  /// By identity.
  llvm::StringMap<unsigned> UseOfOffsets;
};

} // namespace

const clang::Expr *valueOf(const Unit &U, const clang::Expr *E) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedBy(uncast(E)));
  return Variable && Variable->isLocalVarDecl() && Variable->getInit() &&
                 llvm::none_of(U.Found.changesOf(Variable),
                               [](const Change &C) { return C.IsCertain; })
             ? Variable->getInit()
             : E;
}

const Marker *roleOf(const Unit &U, const clang::Expr *E) {
  E = valueOf(U, E);
  while (!U.Marks.of(E) && isa<ExplicitCastExpr>(bare(E)))
    E = cast<ExplicitCastExpr>(bare(E))->getSubExpr();
  const Marker *Mark = U.Marks.of(E);
  if (Mark && Mark->Is == Macro::Svm && !Mark->Arguments.empty())
    Mark = U.Marks.of(Mark->Arguments[0]);
  return Mark && Mark->isRole() ? Mark : nullptr;
}

std::optional<unsigned> OpenLoop::useOf(const Marker &Role) const {
  auto Entry = UseOfRole.find(Role.Where.getBegin());
  return Entry == UseOfRole.end() ? std::nullopt : std::optional(Entry->second);
}

std::optional<unsigned> OpenLoop::depthOf(const clang::Expr *E,
                                          StringRef Member) const {
  if (!Member.empty()) {
    const auto *Access = dyn_cast<MemberExpr>(bare(E));
    if (!Access || Access->getMemberDecl()->getNameAsString() != Member)
      return std::nullopt;
    E = Access->getBase();
  }
  if (const ValueDecl *Named = namedBy(E))
    for (auto [Depth, Level] : llvm::enumerate(Levels))
      if (Named->getLocation() == Level->Variable->getLocation())
        return Depth;
  return std::nullopt;
}

void UseReader::merge(unsigned Index, const RoleUse &Read,
                      const RoleUse &First) {
  Use &Shared = L.Planned.Uses[Index];
  const Use &Wanted = Read.Wanted;
  const Marker &Mark = Read.At->Mark;
  std::string Name = quote(Shared.Host.Name.Text);
  if (isOffsets(Wanted.Does)) {
    Shared.Does = std::min(Shared.Does, Wanted.Does);
    return;
  }
  if (Wanted.Does != Shared.Does) {
    if (std::max(Wanted.Does, Shared.Does) > Role::InOut) {
      R.refuse(Mistake::ConflictingRoles, Mark.Where,
               Name + " cannot be both " + First.At->Mark.Name + " and " +
                   Mark.Name + " in one loop")
          .note(First.At->Mark.Where, "the other role is here");
      return;
    }
    Shared.Does = Role::InOut;
  }
  // MR_IN may name the reader, and MR_OUT the writer.
  if (!Shared.ReadBy)
    Shared.ReadBy = Wanted.ReadBy;
  if (!Shared.WrittenBy)
    Shared.WrittenBy = Wanted.WrittenBy;
  if (!Read.HasOptions)
    return;
  auto [Entry, IsFirst] = Optioned.try_emplace(Index, &Read);
  if (IsFirst) {
    Shared.Axis = Wanted.Axis;
    Shared.Extra = Wanted.Extra;
    Shared.Zeroed = Wanted.Zeroed;
    Shared.DeviceOrder = Wanted.DeviceOrder;
    Shared.File = Wanted.File;
    if (!Read.OffsetsIdentity.empty())
      Shared.Offsets = UseOfOffsets.lookup(Read.OffsetsIdentity);
  } else if (Entry->second->options() != Read.options()) {
    R.refuse(Mistake::ConflictingOptions, Mark.Where,
             "the loop writes " + Name +
                 ", so its uses share one chunk and their options must agree; "
                 "these conflict")
        .note(Entry->second->At->Mark.Where, "the other options are here");
  }
}

/// Equal for the roles of one array that share a chunk.
static std::string chunkOf(const RoleUse &Read, bool IsWritten) {
  if (isOffsets(Read.Wanted.Does))
    return " offsets";
  if (Read.Wanted.Does == Role::Whole)
    return " whole " + Read.options();
  return IsWritten ? "" : " in " + Read.options() + Read.ReaderIdentity;
}

/// Such a role is the model for those of its array that have no options.
static bool saysWhereRowsAre(const RoleUse &Read) {
  return !Read.FileIdentity.empty() || !Read.ReaderIdentity.empty() ||
         !Read.OffsetsIdentity.empty();
}

static std::string nameOfModel(const RoleUse &Read) {
  return Read.Identity + (Read.Wanted.Does == Role::Whole ? " whole" : "");
}

void UseReader::makeUses(ArrayRef<RoleUse> Roles) {
  llvm::StringSet<> Written;
  llvm::StringMap<const RoleUse *> Models;
  for (const RoleUse &Read : Roles) {
    if (Read.isWritten())
      Written.insert(Read.Identity);
    if (saysWhereRowsAre(Read))
      Models.try_emplace(nameOfModel(Read), &Read);
  }

  llvm::StringMap<std::pair<unsigned, const RoleUse *>> Chunks;
  for (const RoleUse &Read : Roles) {
    const std::string &Identity = Read.Identity;
    const RoleUse *Model = Read.Given.empty() && !isOffsets(Read.Wanted.Does)
                               ? Models.lookup(nameOfModel(Read))
                               : nullptr;
    auto [Entry, IsNew] = Chunks.try_emplace(
        Identity + chunkOf(Model ? *Model : Read, Written.contains(Identity)),
        L.Facts.size(), &Read);
    auto [Index, First] = Entry->second;
    if (IsNew) {
      L.Planned.Uses.push_back(Read.Wanted);
      L.Facts.push_back(
          {Read.Named.Declared, Identity, Read.Named.Held.Element, {}});
    }
    if (isOffsets(Read.Wanted.Does))
      UseOfOffsets[Identity] = Index;
    if (Read.Wanted.Does != Role::Cuts &&
        !llvm::is_contained(UsesOfArray[Identity], Index))
      UsesOfArray[Identity].push_back(Index);
    merge(Index, Read, *First);
    L.Facts[Index].Roles.push_back(Read.At);
    L.UseOfRole[Read.At->Mark.Where.getBegin()] = Index;
  }

  // On an input the option spares the rows in use, and on MR_OUT it does not.
  for (const RoleUse &Read : Roles)
    if (Read.Wanted.Zeroed && Read.Wanted.Does == Role::Out &&
        L.Planned.Uses[*L.useOf(Read.At->Mark)].Does == Role::InOut)
      R.refuse(Mistake::ConflictingOptions, Read.At->Mark.Where,
               "MR_ZEROED conflicts with uploading " + Read.name() +
                   ", which the loop also reads");
}

std::optional<Mention> UseReader::readSvm(const Marker &Mark) {
  if (!R.hasArguments(Mark, 1, 1, "role"))
    return std::nullopt;
  const Marker *Role = U.Marks.of(Mark.Arguments[0]);
  if (!Role || !Role->isRole()) {
    R.refuse(Mistake::ArgumentType, Mark.Arguments[0],
             "MR_SVM takes a role, such as MR_IN(a)");
    return std::nullopt;
  }
  std::optional<unsigned> Index = L.useOf(*Role);
  if (!Index)
    return std::nullopt;
  const Array &Host = L.Planned.Uses[*Index].Host;
  MemoryKind Kind = Host.Memory.value_or(U.Given.Options.Memory);
  if (U.language().hasHandles() && Kind != MemoryKind::Svm)
    R.refuse(Mistake::NotSvm, Mark.Where,
             "MR_SVM needs svm memory, but the memory of " +
                 quote(Host.Name.Text) + " is " + quote(nameOf(Kind)))
        .declared(L.Facts[*Index].Declared);
  return Mention{Mention::Subject::SvmPointer, {}, *Index, 0};
}

std::optional<Mention> UseReader::readMeasure(const Marker &Mark) {
  bool IsStride = Mark.Is == Macro::Stride;
  if (!R.hasArguments(Mark, 1 + IsStride, 1 + IsStride,
                      IsStride ? "a, k" : "a"))
    return std::nullopt;
  const clang::Expr *Name = Mark.Arguments[0];
  std::string Text = R.text(Name).Text;
  auto Entry = UsesOfArray.find(identityOfArray(R, Mark));
  if (Entry == UsesOfArray.end()) {
    if (Name->isTypeDependent())
      R.Now.Undecided = true;
    else
      R.refuse(Mistake::MissingRole, Name,
               Mark.Name + " needs a chunk, but " + quote(Text) +
                   " has no role in this loop")
          .declared(namedBy(Name));
    return std::nullopt;
  }
  // Beside a chunk, the whole copy is not what is meant.
  SmallVector<unsigned, 1> Candidates = Entry->second;
  auto IsWhole = [&](unsigned I) {
    return L.Planned.Uses[I].Does == Role::Whole;
  };
  if (!llvm::all_of(Candidates, IsWhole))
    llvm::erase_if(Candidates, IsWhole);
  if (Candidates.empty())
    return std::nullopt;
  if (Candidates.size() > 1) {
    Remark Made =
        R.refuse(Mistake::AmbiguousChunk, Mark.Where,
                 Mark.Name + " is ambiguous: the uses of " + quote(Text) +
                     " differ in their options, so it has " +
                     counted(Candidates.size(), "chunk"));
    for (unsigned Index : Candidates)
      Made.note(L.Facts[Index].Roles[0]->Mark.Where, "one is here");
  }
  size_t Rank = L.Planned.Uses[Candidates[0]].Host.Extents.size();
  return Mention{IsStride ? Mention::Subject::Stride : Mention::Subject::Rows,
                 {},
                 Candidates[0],
                 IsStride ? R.axis(Mark.Arguments[1], Rank, Text) : 0};
}

void UseReader::read() {
  std::vector<std::pair<const Site *, Range>> Mentions;
  std::vector<RoleUse> Roles;
  for (const Site *S : L.Inner) {
    if (!S->Mark.isMention())
      continue;
    std::optional<Range> Where = R.rangeOf(S->Mark);
    if (Where) {
      Mentions.emplace_back(S, *Where);
      R.Lambdas.needLoop(*S);
    }
    if (!S->Mark.isRole())
      continue;
    if (R.hasArguments(S->Mark, 1, SIZE_MAX, "a, options...")) {
      UsesOfArray.try_emplace(identityOfArray(R, S->Mark));
      readRole(R, L, *S, Roles);
    }
  }
  settleTiles(R, L, Roles);
  makeUses(Roles);
  checkOffsetsUnwritten(R, L);
  checkFunctions(R, L, Roles);

  std::map<unsigned, Mention> InOrder;
  for (auto [S, Where] : Mentions) {
    std::optional<Mention> Read;
    if (!S->Mark.isRole())
      Read = S->Mark.Is == Macro::Svm ? readSvm(S->Mark) : readMeasure(S->Mark);
    else if (std::optional<unsigned> Index = L.useOf(S->Mark);
             Index && !(S->Holder && S->Holder->Mark.Is == Macro::Svm))
      Read = Mention{Mention::Subject::Chunk, {}, *Index, 0};
    if (Read) {
      checkMentionOfTile(R, L, *S, *Read);
      Read->Where = Where;
      InOrder.emplace(Where.Begin, *Read);
    }
  }
  llvm::append_range(L.Planned.Mentions, llvm::make_second_range(InOrder));
}

void readUses(Reader &R, OpenLoop &L) { UseReader(R, L).read(); }

} // namespace memrewrite::analysis
