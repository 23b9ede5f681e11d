// Copies to and from device storage that the host can address.
#ifndef MEMREWRITE_TARGETS_HOSTCOPIES_H
#define MEMREWRITE_TARGETS_HOSTCOPIES_H

#include "memrewrite/Emit/Target.h"

namespace memrewrite {

/// "&Base[Offset]", or just Base.
std::string addressOf(const Scope &S, const std::string &Base,
                      const Product &Offset);
/// "destination, source".
std::string inCopyOrder(const Copy &How, const std::string &Device,
                        const std::string &Host);

/// Storage points at elements.
std::string hostCopy(const Scope &S, const Copy &How, const Box &What,
                     const std::string &Storage);
/// Storage points at the byte that has the offset Start, if that is given.
Code hostCopyPieces(const Scope &S, const Copy &How, bool Flat,
                    const std::string &Storage, const std::string &Start = "");

/// Body for each `%piece` of up to that many dimensions.
Code forEachPiece(const Scope &S, unsigned Dimensions, const Code &Body);

} // namespace memrewrite

#endif
