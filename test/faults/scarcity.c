// Devices that give less memory than they say they have.
//
// RUN: %matrix %s %t %{with-layer} --kinds auto,buffer,pinned,host-ptr,svm --on discrete
#include "../layer/control.h"
#include "errors.h"

enum { KIB = 1024, ROWS = 256 * KIB };

static mr_device *open_as(const char *options) {
  mr_layer_configure(options);
  mr_device *dev = mr_open("0");
  RECORD_ERRORS(dev);
  return dev;
}

// Copies 1 MiB, and returns per_run.
static size_t copy_all(mr_device *dev) {
  MR_ARRAY(ROWS) unsigned *in = new_samples(ROWS), *out = new_blank(ROWS);
  size_t next = 0, per_run = 0;
  MR_FOR_CHUNKS(c, ROWS, dev, MR_MULTIPLE_OF(96)) {
    EXPECT_EQ(c.offset, next);
    EXPECT(c.per_run % 96 == 0 && (next == 0 || c.per_run == per_run));
    next += c.this_run;
    per_run = c.per_run;
    MR_COPY(MR_OUT(out), MR_IN(in));
  }
  EXPECT_NO_ERROR();
  EXPECT(holds_samples(out, 0, ROWS, 1, 0));
  release(in);
  release(out);
  return per_run;
}

static size_t per_run_with(const char *options) {
  mr_device *dev = open_as(options);
  const size_t per_run = copy_all(dev);
  mr_close(dev);
  return per_run;
}

static void chunks_shrink(void) {
  const size_t fitting = 100 * KIB / (2 * sizeof(unsigned));
  EXPECT(per_run_with("discrete") > fitting);
  EXPECT(per_run_with("discrete,memory=100K") <= fitting);
  EXPECT(per_run_with("discrete,available=100K") <= fitting);
  EXPECT(per_run_with("discrete,available=100K,late_allocation") <= fitting);
  const size_t with_little_pinned = per_run_with("discrete,pinned=100K");
  EXPECT(!kind_is("pinned") || with_little_pinned <= fitting);
}

static void staging_is_pinned_if_it_can_be(void) {
  mr_device *dev = open_as("discrete");
  const size_t per_run = copy_all(dev);
  EXPECT(mr_layer_count().pinned_bytes >= per_run * sizeof(unsigned));
  EXPECT_EQ(mr_layer_count().peak_device_bytes,
            mr_get_stats(dev).peak_device_bytes);
  mr_close(dev);
  EXPECT_EQ(mr_layer_count().pinned_bytes, 0);

  dev = open_as("discrete,pinned=0");
  EXPECT_EQ(copy_all(dev), per_run);
  unsigned *array = new_blank(ROWS);
  EXPECT(mr_pin(dev, array, ROWS * sizeof *array) == NULL);
  EXPECT_FUNCTION_ERROR("CL_MEM_OBJECT_ALLOCATION_FAILURE");
  release(array);
  mr_close(dev);
}

static void fixed_chunks(const char *options) {
  mr_device *dev = open_as(options);
  MR_ARRAY(ROWS) unsigned *in = new_samples(ROWS), *out = new_blank(ROWS);
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(16 * KIB)) {
    MR_COPY(MR_OUT(out), MR_IN(in));
  }
  EXPECT_ERROR(kind_is("svm") && !strstr(options, "late")
                   ? "clSVMAlloc"
                   : "CL_MEM_OBJECT_ALLOCATION_FAILURE");
  EXPECT_EQ(mr_get_stats(dev).chunks, 0);
  EXPECT(is_blank(out, ROWS * sizeof *out));

  // There is room for one chunk of each, but none for a pipeline.
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(8 * KIB)) {
    MR_COPY(MR_OUT(out), MR_IN(in));
  }
  EXPECT_NO_ERROR();
  EXPECT(holds_samples(out, 0, ROWS, 1, 0));

  // The idle chunks make way for a buffer.
  MR_ARRAY(90 * KIB) char *shape = NULL;
  mr_buffer most;
  MR_ALLOC(most, shape, dev);
  EXPECT_NO_ERROR();
  MR_FREE(most);
  release(in);
  release(out);
  mr_close(dev);
}

static void no_chunk_fits(void) {
  mr_device *dev = open_as("discrete,available=100K");
  MR_ARRAY_C(8, ROWS / 8) unsigned *wide = new_blank(ROWS);
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, 8, dev) {
    (void)MR_OUT(wide, MR_ZEROED);
  }
  EXPECT_ERROR("wide: ");
  EXPECT(is_blank(wide, ROWS * sizeof *wide));
  copy_all(dev);
  release(wide);
  mr_close(dev);
}

int main(void) {
  chunks_shrink();
  if (kind_is("auto"))
    staging_is_pinned_if_it_can_be();
  fixed_chunks("discrete,available=100K");
  fixed_chunks("discrete,available=100K,late_allocation");
  no_chunk_fits();
  return 0;
}
