// The calls of each kind of OpenCL memory.
#ifndef MEMREWRITE_TARGETS_OPENCLMEMORY_H
#define MEMREWRITE_TARGETS_OPENCLMEMORY_H

#include "memrewrite/Emit/Target.h"
#include <memory>

namespace memrewrite {

/// Version is the newest API that they may call, as in 120.
std::unique_ptr<MemoryCalls> makeOpenCLCalls(MemoryKind Kind, unsigned Version);

/// A checked call that enqueues on $queue without a wait list. The job takes
/// its event.
std::string enqueue(const Scope &S, llvm::StringRef Function,
                    const std::string &Arguments);

} // namespace memrewrite

#endif
