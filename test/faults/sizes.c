// Sizes past the runtime's limits are refused before any memory is taken.
//
// RUN: %matrix %s %t --kinds c,auto --on host,discrete --env MEMREWRITE_LAYER=discrete,memory=64G
#include "errors.h"

static void scratch(mr_device *dev, size_t rows, size_t columns, size_t halo) {
  MR_ARRAY_C(rows, columns) char *a = NULL;
  MR_FOR_CHUNKS(c, rows, dev) {
    (void)MR_SCRATCH(a, MR_HALO(halo, halo));
  }
}

static void fixed_scratch(mr_device *dev, size_t per_run) {
  MR_ARRAY(1) double *a = NULL;
  MR_FOR_CHUNKS(c, 1, dev, MR_PER_RUN(per_run)) {
    (void)MR_SCRATCH(a);
  }
}

static void buffer(mr_device *dev, size_t count) {
  MR_ARRAY(count) double *a = NULL;
  mr_buffer d;
  MR_ALLOC(d, a, dev);
  EXPECT(!d.mem && !d.ptr);
}

int main(void) {
  const size_t two_to_31 = (size_t)1 << 31, most = PTRDIFF_MAX;
  mr_device *dev = mr_open(NULL);
  RECORD_ERRORS(dev);
  scratch(dev, 2, two_to_31, 0);
  EXPECT_FUNCTION_ERROR("a: even the smallest chunk has more than 2^31");
  scratch(dev, 2, 1, two_to_31 / 2);
  EXPECT_FUNCTION_ERROR("a: even the smallest chunk has more than 2^31");
  scratch(dev, 2 * two_to_31, two_to_31, 0);
  EXPECT_FUNCTION_ERROR("a: the size overflows");
  scratch(dev, 1, 1, most);
  EXPECT_FUNCTION_ERROR("a: the size overflows");
  scratch(dev, 1, most + 1, 0);
  EXPECT_FUNCTION_ERROR("a: extent 1 is negative");
  fixed_scratch(dev, most);
  EXPECT_FUNCTION_ERROR("overflows");
  buffer(dev, most / 4);
  EXPECT_FUNCTION_ERROR("a: the size overflows");

  const char *too_much = kind_is("c") ? "out of memory" : "largest allocation";
  fixed_scratch(dev, most / 16);
  EXPECT_FUNCTION_ERROR(too_much);
  buffer(dev, most / 16);
  EXPECT_FUNCTION_ERROR(too_much);
  EXPECT_EQ(mr_get_stats(dev).chunks, 0);
  EXPECT_EQ(mr_get_stats(dev).peak_device_bytes, 0);
  mr_close(dev);
  return 0;
}
