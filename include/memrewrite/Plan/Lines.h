// A file's lines, as compilers count them: LF, CRLF and a lone CR each end one.
#ifndef MEMREWRITE_PLAN_LINES_H
#define MEMREWRITE_PLAN_LINES_H

#include "llvm/ADT/StringRef.h"
#include <algorithm>
#include <vector>

namespace memrewrite {

/// The offset after the first line end at or after From, or npos.
inline size_t nextLine(llvm::StringRef Text, size_t From = 0) {
  const size_t End = Text.find_first_of("\r\n", From);
  if (End == llvm::StringRef::npos)
    return End;
  return End + (Text.substr(End).starts_with("\r\n") ? 2 : 1);
}

class LineIndex {
public:
  explicit LineIndex(llvm::StringRef Text) {
    for (size_t At = 0; At != llvm::StringRef::npos; At = nextLine(Text, At))
      Starts.push_back(At);
  }

  size_t count() const { return Starts.size(); }
  /// Counts from 1.
  unsigned numberAt(unsigned Offset) const {
    return std::ranges::upper_bound(Starts, Offset) - Starts.begin();
  }
  unsigned startAt(unsigned Offset) const {
    return Starts[numberAt(Offset) - 1];
  }

private:
  std::vector<unsigned> Starts;
};

} // namespace memrewrite

#endif
