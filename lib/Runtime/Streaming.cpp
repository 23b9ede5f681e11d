#include "Streaming.h"

#include "Tune.h"
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>

namespace memrewrite::runtime {

// Each copies whole cache lines to an aligned address.

[[gnu::target("avx512f")]] static void linesAvx512(char *To, const char *From,
                                                   size_t Bytes) {
  for (size_t At = 0; At < Bytes; At += 64)
    _mm512_stream_si512(reinterpret_cast<__m512i *>(To + At),
                        _mm512_loadu_si512(From + At));
}

template <size_t Ahead, int Locality>
[[gnu::target("avx512f")]] static void linesAhead(char *To, const char *From,
                                                  size_t Bytes) {
  for (size_t At = 0; At < Bytes; At += 64) {
    __builtin_prefetch(From + At + Ahead, 0, Locality);
    _mm512_stream_si512(reinterpret_cast<__m512i *>(To + At),
                        _mm512_loadu_si512(From + At));
  }
}

template <size_t Ways>
[[gnu::target("avx512f")]] static void linesPages(char *To, const char *From,
                                                  size_t Bytes) {
  size_t Way = Bytes / (64 * Ways) * 64;
  for (size_t At = 0; At < Way; At += 64)
    for (size_t K = 0; K < Ways; ++K)
      _mm512_stream_si512(reinterpret_cast<__m512i *>(To + At + K * Way),
                          _mm512_loadu_si512(From + At + K * Way));
  linesAvx512(To + Ways * Way, From + Ways * Way, Bytes - Ways * Way);
}

[[gnu::target("avx")]] static void linesAvx(char *To, const char *From,
                                            size_t Bytes) {
  for (size_t At = 0; At < Bytes; At += 32)
    _mm256_stream_si256(
        reinterpret_cast<__m256i *>(To + At),
        _mm256_loadu_si256(reinterpret_cast<const __m256i *>(From + At)));
}

static void linesSse2(char *To, const char *From, size_t Bytes) {
  for (size_t At = 0; At < Bytes; At += 16)
    _mm_stream_si128(
        reinterpret_cast<__m128i *>(To + At),
        _mm_loadu_si128(reinterpret_cast<const __m128i *>(From + At)));
}

void streamBytes(char *To, const char *From, size_t Bytes) {
  static const auto Variant = tune("COPY", 0);
  static const auto Lines = Variant == 1   ? linesAhead<2048, 2>
                            : Variant == 2 ? linesPages<4>
                            : Variant == 3 ? linesAhead<4096, 1>
                            : Variant == 4 ? linesPages<2>
                            : __builtin_cpu_supports("avx512f") ? linesAvx512
                            : __builtin_cpu_supports("avx")     ? linesAvx
                                                                : linesSse2;
  if (Bytes < 4 * CacheLine) {
    memcpy(To, From, Bytes);
    return;
  }
  size_t Head = -reinterpret_cast<uintptr_t>(To) % CacheLine;
  size_t Tail = (Bytes - Head) % CacheLine;
  if (Head)
    memcpy(To, From, Head);
  Lines(To + Head, From + Head, Bytes - Head - Tail);
  if (Tail)
    memcpy(To + Bytes - Tail, From + Bytes - Tail, Tail);
}

void finishStreaming() { _mm_sfence(); }

} // namespace memrewrite::runtime

#else

namespace memrewrite::runtime {

void streamBytes(char *To, const char *From, size_t Bytes) {
  memcpy(To, From, Bytes);
}
void finishStreaming() {}

} // namespace memrewrite::runtime

#endif
