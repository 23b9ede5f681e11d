// Copies that bypass the cache, for data that this core will not read again.
#ifndef MEMREWRITE_RUNTIME_STREAMING_H
#define MEMREWRITE_RUNTIME_STREAMING_H

#include <cstddef>

namespace memrewrite::runtime {

constexpr size_t CacheLine = 64;

/// memcpy, with the widest streaming stores that the CPU has, if any.
void streamBytes(char *To, const char *From, size_t Bytes);
/// Makes this thread's streamed bytes visible to others and to devices.
void finishStreaming();

} // namespace memrewrite::runtime

#endif
