// Transposes a small matrix.
#ifndef MEMREWRITE_RUNTIME_TRANSPOSE_H
#define MEMREWRITE_RUNTIME_TRANSPOSE_H

#include <cstddef>

namespace memrewrite::runtime {

/// From has Rows rows of Columns elements, and To gets Columns rows. Pitches
/// and Element count bytes. Nothing needs to be aligned.
void transpose(char *To, size_t ToPitch, const char *From, size_t FromPitch,
               size_t Rows, size_t Columns, size_t Element);

} // namespace memrewrite::runtime

#endif
