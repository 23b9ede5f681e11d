// The bytes that a command reads or writes.
#ifndef MEMREWRITE_TEST_LAYER_REGION_H
#define MEMREWRITE_TEST_LAYER_REGION_H

#include <cstddef>
#include <cstring>

namespace layer {

/// Runs of Width bytes, at ascending addresses.
struct Region {
  char *First = nullptr;
  size_t Width = 0;
  size_t Rows = 1, RowPitch = 0;
  size_t Slices = 1, SlicePitch = 0;

  size_t runs() const { return Rows * Slices; }
  char *run(size_t Index) const {
    return First + Index / Rows * SlicePitch + Index % Rows * RowPitch;
  }
  char *end() const { return run(runs() - 1) + Width; }
};

inline Region flat(const void *First, size_t Bytes) {
  return {static_cast<char *>(const_cast<void *>(First)), Bytes};
}

/// Exact, so that interleaved regions do not overlap.
inline bool overlap(const Region &A, const Region &B) {
  if (A.end() <= B.First || B.end() <= A.First)
    return false;
  for (size_t I = 0, J = 0; I < A.runs() && J < B.runs();) {
    if (A.run(I) + A.Width <= B.run(J))
      ++I;
    else if (B.run(J) + B.Width <= A.run(I))
      ++J;
    else
      return true;
  }
  return false;
}

inline void copy(const Region &To, const Region &From) {
  for (size_t I = 0; I < To.runs(); ++I)
    std::memmove(To.run(I), From.run(I), To.Width);
}

} // namespace layer

#endif
