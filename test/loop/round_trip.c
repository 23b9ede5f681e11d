// The strided round trip, in every kind and order: arrays of five shapes pass
// through eight full chunks and a short one, scaled by a constant table.
//
// RUN: %matrix %s %t --orders C,F --needs double
#include "test.h"

enum { ROWS = 128 + 8, PER_RUN = 16 };

MR_ARRAY() static const double table[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};

static void scale(mr_device *dev, size_t n, MR_ARRAY(n, 16) double *a,
                  MR_ARRAY(n, 10) const double *b,
                  MR_ARRAY(n, 10) double *scaled_b, MR_ARRAY(n, 20) double *d,
                  MR_ARRAY(n, 20, 20) double *e, MR_ARRAY(n) double *f) {
  MR_FOR_CHUNKS(c, n, dev, MR_PER_RUN(PER_RUN)) {
    // The layout on the device, as the manual gives it.
    int rows = (int)c.this_run;
#ifdef MR_DEFAULT_ORDER_F
    int column = (int)c.per_run;
#define ROW(columns) 1
#else
    int column = 1;
#define ROW(columns) (columns)
#endif
    MR_LAUNCH(c, KERNEL(dev, scale_by_table), MR_IN(b), MR_WHOLE(table),
              MR_OUT(scaled_b), rows, 10, ROW(10), column);
    MR_LAUNCH(c, KERNEL(dev, scale_by_table), MR_INOUT(a), MR_WHOLE(table),
              MR_INOUT(a), rows, 16, ROW(16), column);
    MR_LAUNCH(c, KERNEL(dev, scale_by_table), MR_INOUT(d), MR_WHOLE(table),
              MR_INOUT(d), rows, 20, ROW(20), column);
    MR_LAUNCH(c, KERNEL(dev, scale_by_table), MR_INOUT(e), MR_WHOLE(table),
              MR_INOUT(e), rows, 400, ROW(400), column);
    MR_LAUNCH(c, KERNEL(dev, scale_by_table), MR_INOUT(f), MR_WHOLE(table),
              MR_INOUT(f), rows, 1, 1, column);
    MR_LAUNCH(c, KERNEL(dev, negate), MR_INOUT(f), rows);
  }
}

static double *new_doubles(size_t columns) {
  double *array = allocate(ROWS * columns * sizeof(double));
  FOR(k, ROWS * columns) {
    array[k] = sample(k);
  }
  return array;
}

static int is_scaled(const double *array, size_t columns, double sign) {
  FOR(i, ROWS) {
    FOR(j, columns) {
      size_t k = at(i, j, ROWS, columns);
      if (array[k] != sign * sample(k) * table[j % 10])
        return 0;
    }
  }
  return 1;
}

int main(void) {
  double *a = new_doubles(16), *b = new_doubles(10), *d = new_doubles(20);
  double *e = new_doubles(400), *f = new_doubles(1);
  double *scaled_b = allocate(ROWS * 10 * sizeof(double));
  mr_device *dev = mr_open(NULL);
  scale(dev, ROWS, a, b, scaled_b, d, e, f);
  EXPECT(is_scaled(a, 16, 1));
  EXPECT(is_scaled(scaled_b, 10, 1));
  EXPECT(is_scaled(d, 20, 1));
  EXPECT(is_scaled(e, 400, 1));
  EXPECT(is_scaled(f, 1, -1));
  FOR(k, ROWS * 10) {
    EXPECT(b[k] == sample(k));
  }
  EXPECT_EQ(mr_get_stats(dev).chunks, 9);
  mr_close(dev);
  release(a);
  release(b);
  release(scaled_b);
  release(d);
  release(e);
  release(f);
  return 0;
}
