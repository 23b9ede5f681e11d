// Chunks that one launch takes must start at the same row, unless it can tell.
// RUN: %verify %s
// RUN: %verify %s -- -x c++
#include <memrewrite.h>

enum { NONE, ONE, TWO };
void tell(const mr_chunk *);

void shifted(mr_device *dev, cl_kernel k, size_t n, size_t w, MR_ARRAY(n) float *a,
             MR_ARRAY(n) float *f, MR_ARRAY(n) float *b) {
  for (int step = 0; step < 9; step++)
    MR_FOR_CHUNKS(c, n, dev) {
      MR_LAUNCH(c, k, MR_GLOBAL(MR_ROWS(a)), MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b, MR_OVERLAP(1, 1)),
                MR_IN(f), step, c.per_run); // expect: shifted-rows(MR_IN(f))
    }
  MR_FOR_CHUNKS(c, n, dev) {
    cl_mem from = MR_IN(a, MR_OVERLAP(w, w));
    MR_LAUNCH(c, k, from, MR_OUT(b), c.this_run); // expect: shifted-rows(MR_OUT(b))
    MR_LAUNCH(c, k, from, MR_IN(f, MR_HALO(w, w))); // expect: shifted-rows
  }
  MR_FOR_CHUNKS(c, n, dev)
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(2, 2)), MR_OUT(b, MR_OVERLAP(1, 1))); // expect: shifted-rows(MR_OUT(b, MR_OVERLAP(1, 1)))
  MR_FOR_CHUNKS(i, n, dev) MR_FOR_CHUNKS(j, n, dev)
    MR_LAUNCH(j, k, MR_IN(a, MR_TILE(i), MR_OVERLAP(1, 1)), MR_IN(f, MR_TILE(j)), j.offset,
              MR_INOUT(b, MR_TILE(i))); // expect: shifted-rows
  MR_FOR_CHUNKS(c, n, dev, MR_FROM(0))
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(TWO, TWO)), MR_OUT(b, MR_OVERLAP(ONE, ONE))); // expect: shifted-rows
  int status = 0;
  MR_FOR_CHUNKS(c, n, dev) {
    MR_LAUNCH(c, k, MR_GLOBAL(MR_ROWS(a)), MR_IN(a, MR_OVERLAP(1, 0)), MR_OUT(b)); // expect: shifted-rows
    status |= clFlush(c.queue);
  }
}

void ragged(mr_device *dev, cl_kernel k, size_t n, size_t count, MR_ARRAY(n + 1) int *starts,
            MR_ARRAY(count) float *entries, MR_ARRAY(n) float *x) {
  MR_FOR_CHUNKS(c, n, dev)
    MR_LAUNCH(c, k, MR_IN(entries, MR_RAGGED(starts)), MR_INOUT(x, MR_OVERLAP(1, 1)),
              MR_OFFSETS(starts)); // expect: shifted-rows(MR_OFFSETS(starts))
}

void in_line(mr_device *dev, cl_kernel k, size_t n, size_t w, size_t same, MR_ARRAY(n) float *a,
             MR_ARRAY(n) float *f, MR_ARRAY(n) float *b) {
  float sum = 0;
  MR_FOR_CHUNKS(c, n, dev)
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(w, w)), MR_OUT(b, MR_OVERLAP(same, 0)), MR_WHOLE(f), MR_SUM(sum));
  MR_FOR_CHUNKS(c, n, dev)
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(NONE, 1)), MR_IN(f, MR_HALO(1, 1)), MR_OUT(b));
  MR_FOR_CHUNKS(c, n, dev) {
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(1, 1)), MR_SCRATCH(f));
    MR_LAUNCH(c, k, MR_OUT(b));
  }
}

void told(mr_device *dev, cl_kernel k, size_t n, MR_ARRAY(n) float *a, MR_ARRAY(n) float *b) {
  MR_FOR_CHUNKS(c, n, dev) {
    const int lead = c.offset > 0;
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b), lead);
  }
  MR_FOR_CHUNKS(c, n, dev) {
    tell(&c);
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b));
  }
  int chunks = 0;
  MR_FOR_CHUNKS(c, n, dev) {
    const int lead = chunks++ > 0;
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b), lead);
  }
  MR_FOR_CHUNKS(c, n, dev)
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(1, 0)), MR_OUT(b), MR_ROWS(a) - c.this_run);
  MR_FOR_CHUNKS(c, n - 1, dev, MR_FROM(1))
    MR_LAUNCH(c, k, MR_IN(a, MR_OVERLAP(1, 1)), MR_OUT(b));
}
