// Merges the roles in a loop's body into its device chunks.
#ifndef MEMREWRITE_LIB_ANALYSIS_USES_H
#define MEMREWRITE_LIB_ANALYSIS_USES_H

#include "Constructs/Arrays.h"

namespace memrewrite::analysis {

/// What the checks need to know about a Use, beyond the plan.
struct UseFacts {
  const ValueDecl *Declared;
  /// As identityOf gives it.
  std::string Identity;
  /// Null if it takes an instantiation to tell.
  QualType Element;
  /// The roles that share the chunk, in order. For offsets, MR_RAGGED too.
  SmallVector<const Site *, 2> Roles;
};

/// A chunk loop that is being read, with the loops inside it.
struct OpenLoop {
  const Site &Header;
  /// One site for each marker in the body.
  std::vector<const Site *> Inner;
  Loop Planned = {};
  /// The header of each loop, by depth.
  SmallVector<const Site *, MaxLevels> Levels = {};
  /// For each of Planned.Uses.
  std::vector<UseFacts> Facts = {};
  /// By the location of a role's name.
  DenseMap<SourceLocation, unsigned> UseOfRole{0};

  /// Unset if the role was refused.
  std::optional<unsigned> useOf(const Marker &Role) const;
  /// The depth of the loop whose `c` E is, or with a Member, whose `c.Member`.
  std::optional<unsigned> depthOf(const clang::Expr *E,
                                  StringRef Member = "") const;
  bool isChunk(const clang::Expr *E, StringRef Member = "") const {
    return depthOf(E, Member).has_value();
  }
  /// The quoted name of a loop's chunk.
  std::string nameAt(unsigned Depth) const {
    return quote(Planned.at(Depth).ChunkName);
  }
};

/// E, or what it was set to if it names a variable that never changes.
const clang::Expr *valueOf(const Unit &U, const clang::Expr *E);
/// The role that is E's value, through casts and MR_SVM; null if none is.
const Marker *roleOf(const Unit &U, const clang::Expr *E);

/// Fills in the loop's uses and mentions.
void readUses(Reader &R, OpenLoop &L);

} // namespace memrewrite::analysis

#endif
