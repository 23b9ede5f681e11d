#include "Transpose.h"

#include "Streaming.h"
#include "Tune.h"
#include <cstdint>
#include <cstring>

namespace memrewrite::runtime {
namespace {

struct Matrices {
  char *To;
  size_t ToPitch;
  const char *From;
  size_t FromPitch;

  /// Rows [Row, Rows) of columns [Column, Columns). Inlined, so that a constant
  /// Element makes each memcpy one move.
  [[gnu::always_inline]] void byElement(size_t Row, size_t Rows, size_t Column,
                                        size_t Columns, size_t Element) const {
    for (size_t I = Row; I < Rows; ++I)
      for (size_t J = Column; J < Columns; ++J)
        memcpy(To + J * ToPitch + I * Element,
               From + I * FromPitch + J * Element, Element);
  }

  /// Square blocks of 16-byte vectors, which every 64-bit CPU has.
  template <typename Lane> void byBlock(size_t Rows, size_t Columns) const {
    using Vector [[gnu::vector_size(16)]] = Lane;
    constexpr size_t Side = 16 / sizeof(Lane);
    size_t BlockRows = Rows - Rows % Side;
    size_t BlockColumns = Columns - Columns % Side;
    for (size_t I = 0; I < BlockRows; I += Side)
      for (size_t J = 0; J < BlockColumns; J += Side) {
        Vector In[Side], Out[Side];
#pragma GCC unroll 4
        for (size_t K = 0; K < Side; ++K)
          memcpy(&In[K], From + (I + K) * FromPitch + J * sizeof(Lane), 16);
#pragma GCC unroll 4
        for (size_t K = 0; K < Side; ++K) {
          if constexpr (Side == 2)
            Out[K] = Vector{In[0][K], In[1][K]};
          else
            Out[K] = Vector{In[0][K], In[1][K], In[2][K], In[3][K]};
          memcpy(To + (J + K) * ToPitch + I * sizeof(Lane), &Out[K], 16);
        }
      }
    byElement(0, BlockRows, BlockColumns, Columns, sizeof(Lane));
    byElement(BlockRows, Rows, 0, Columns, sizeof(Lane));
  }
};

} // namespace

void transpose(char *To, size_t ToPitch, const char *From, size_t FromPitch,
               size_t Rows, size_t Columns, size_t Element) {
  // The rows are too many and too short for the hardware's prefetcher.
  static const bool Prefetch = tune("TPREF", 1);
  if (Prefetch)
    for (size_t I = 0; I < Rows; ++I)
      for (size_t At = 0; At < Columns * Element; At += CacheLine)
        __builtin_prefetch(From + I * FromPitch + At, 0, 2);

  const Matrices Both{To, ToPitch, From, FromPitch};
  switch (Element) {
  case 1:
    return Both.byElement(0, Rows, 0, Columns, 1);
  case 2:
    return Both.byElement(0, Rows, 0, Columns, 2);
  case 4:
    return Both.byBlock<uint32_t>(Rows, Columns);
  case 8:
    return Both.byBlock<uint64_t>(Rows, Columns);
  case 16:
    return Both.byElement(0, Rows, 0, Columns, 16);
  default:
    return Both.byElement(0, Rows, 0, Columns, Element);
  }
}

} // namespace memrewrite::runtime
