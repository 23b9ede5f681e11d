// When a buffer is the user's own memory, and when it must not be.
//
// RUN: %matrix %s %t --kinds auto,host-ptr,host-ptr-1.1
// RUN: FileCheck %s < %t/auto.C.text
#include "test.h"

enum { PER_RUN = PAGE_BYTES / sizeof(unsigned), ROWS = 2 * PER_RUN + 5 };

static mr_device *dev;

static int wraps(void) {
  return kind_is("host-ptr") || mr_supports(dev, MR_FEATURE_SHARED_MEMORY);
}

// The kernel writes whole chunks. Were the short one wrapped, it would overrun.
static void full_chunks_are_wrapped(void) {
  unsigned *const input = new_samples(ROWS), *const output =
                                                 new_blank(ROWS + 1);
  MR_ARRAY(ROWS) unsigned *in = input, *out = output;
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(PER_RUN)) {
    int wrapped = wraps() && c.this_run == c.per_run;
    EXPECT_EQ(host_memory_of(MR_IN(in)) == input + c.offset, wrapped);
    EXPECT_EQ(host_memory_of(MR_OUT(out)) == output + c.offset, wrapped);
    MR_LAUNCH(c, KERNEL(dev, twice_plus), MR_GLOBAL(c.per_run), MR_IN(in),
              MR_OUT(out), (int)c.per_run, 1u);
  }
  EXPECT(holds_samples(output, 0, ROWS, 2, 1));
  EXPECT_EQ(output[ROWS], BLANK);
  release(input);
  release(output);
}

// `auto` promises kernels the device's alignment, `host-ptr` the element's.
static void misaligned_chunks(void) {
  unsigned *const memory = new_samples(PER_RUN + 1);
  MR_ARRAY(PER_RUN) unsigned *data = memory + 1;
  MR_FOR_CHUNKS(c, PER_RUN, dev, MR_PER_RUN(PER_RUN)) {
    EXPECT_EQ(host_memory_of(MR_INOUT(data)) == memory + 1,
              kind_is("host-ptr"));
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_INOUT(data), MR_INOUT(data),
              (int)c.this_run);
  }
  EXPECT(memory[0] == sample(0) && holds_samples(memory, 1, PER_RUN + 1, 2, 0));
  release(memory);
}

// OpenCL forbids two buffers over the same memory, even to read it.
static void shared_memory_is_wrapped_at_most_once(void) {
  unsigned *const memory = new_samples(PER_RUN);
  MR_ARRAY(PER_RUN) const unsigned *a = memory, *b = memory;
  MR_ARRAY(PER_RUN) unsigned *sum = new_blank(PER_RUN);
  MR_FOR_CHUNKS(c, PER_RUN, dev, MR_PER_RUN(PER_RUN)) {
    EXPECT(host_memory_of(MR_IN(a)) != memory ||
           host_memory_of(MR_IN(b)) != memory);
    MR_COPY(MR_OUT(sum), MR_IN(a));
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_IN(b), MR_OUT(sum), (int)c.this_run);
  }
  EXPECT(holds_samples(sum, 0, PER_RUN, 2, 0));
  release(memory);
  release(sum);
}

// CHECK-LABEL: void a_buffer_over_a_declared_array(
// CHECK: (own_use->wrap ? CL_MEM_USE_HOST_PTR : 0), own_use->bytes, own_use->wrap,
// CHECK: CL_MEM_READ_WRITE, other_use->bytes, NULL,
static void a_buffer_over_a_declared_array(void) {
  MR_ARRAY(10) MR_MEMORY(host_ptr) unsigned *own = new_samples(11);
  MR_ARRAY(10) unsigned *other = new_blank(10);
  mr_buffer d, separate;
  MR_ALLOC(d, own, dev);
  MR_ALLOC(separate, other, dev);
  EXPECT(host_memory_of(d.mem) == own);
  EXPECT(host_memory_of(separate.mem) != other);

  MR_LAUNCH(dev, KERNEL(dev, add_to), MR_GLOBAL(10), d, d, 10);
  MR_DOWNLOAD(own, d);
  EXPECT(holds_samples(own, 0, 10, 2, 0));
  FOR(k, 10) {
    own[k] = 3 * sample(k);
  }
  MR_UPLOAD(d, own);
  MR_COPY(separate, d);
  MR_DOWNLOAD(other, separate);
  EXPECT(holds_samples(other, 0, 10, 3, 0));
  MR_MAP(unsigned, p, d, read) {
    EXPECT(p == own);
  }
  MR_FREE(d);
  MR_FREE(separate);
  EXPECT_EQ(own[10], sample(10));
  release(own);
  release(other);
}

int main(void) {
  dev = mr_open(NULL);
  full_chunks_are_wrapped();
  misaligned_chunks();
  shared_memory_is_wrapped_at_most_once();
  a_buffer_over_a_declared_array();
  mr_close(dev);
  return 0;
}
