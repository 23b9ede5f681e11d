// Chunks that one grid takes must start at the same row, unless it can tell.
// REQUIRES: cuda
// RUN: %verify %s
#include <memrewrite.h>

template <class T> __global__ void relax(const T *, T *, size_t) {}

template <class T> void sweep(mr_device *dev, size_t n, MR_ARRAY(n) T *a, MR_ARRAY(n) T *b) {
  MR_FOR_CHUNKS(c, n, dev)
    relax<<<MR_ROWS(a), 1, 0, c.stream>>>(MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b), MR_ROWS(a)); // expect: shifted-rows(MR_OUT(b))
  MR_FOR_CHUNKS(c, n, dev) {
    [&] { relax<<<c.this_run, 1>>>(MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b), 1); }(); // expect: shifted-rows
  }
  MR_FOR_CHUNKS(c, n, dev)
    relax<<<c.this_run, 1>>>(MR_IN(a, MR_OVERLAP(1, 1)) + (c.offset > 0), MR_OUT(b), c.this_run);
  MR_FOR_CHUNKS(c, n, dev)
    relax<<<MR_ROWS(a), 1>>>(MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b, MR_OVERLAP(1, 1)), MR_ROWS(a));
}

template void sweep(mr_device *, size_t, float *, float *);
template void sweep(mr_device *, size_t, double *, double *);
