// Host access, and the explicit statements' run-time errors: each is located,
// and changes no data.
//
// RUN: %matrix %s %t --not-on discrete-eager,unified-eager
#include "errors.h"

enum { ROWS = 6, COLUMNS = 4, SIZE = ROWS * COLUMNS };

static mr_device *dev;

// Tries each kind of map on a buffer that holds SIZE samples.
static void try_maps(mr_buffer d, mr_access access) {
  int both = access == MR_ACCESS_AUTO || access == MR_ACCESS_READ_WRITE;
  int may_read = both || access == MR_ACCESS_READ;
  int may_write = both || access == MR_ACCESS_WRITE;
  int entered = 0;
  EXPECT_EQ(d.host_access, access);
  RECORD_ERRORS(dev);

  MR_MAP(const unsigned, p, d, read) {
    entered = holds_samples(p, 0, SIZE, 1, 0);
  }
  EXPECT_EQ(entered, may_read);
  if (!may_read)
    EXPECT_ERROR("access");

  entered = 0;
  MR_MAP(unsigned, p, d, write) {
    p[0] = sample(0);
    entered = 1;
  }
  EXPECT_EQ(entered, may_write);
  if (!may_write)
    EXPECT_ERROR("access");

  entered = 0;
  MR_MAP(unsigned, p, d, read_write) {
    entered = p[1] == sample(1);
  }
  EXPECT_EQ(entered, both);
  if (!both)
    EXPECT_ERROR("access");
  EXPECT_NO_ERROR();
}

static void host_access_limits_only_maps(mr_access access) {
  unsigned *memory = new_samples(SIZE);
  MR_ARRAY(SIZE) unsigned *line = memory;
  MR_ARRAY(ROWS, COLUMNS) unsigned *plane = memory;
  MR_ARRAY(2, 3, COLUMNS) unsigned *cube = memory;
  mr_buffer d[3];
  MR_ALLOC(d[0], line, dev, MR_HOST_ACCESS(access));
  MR_ALLOC(d[1], plane, dev, MR_HOST_ACCESS(access));
  MR_ALLOC(d[2], cube, dev, MR_HOST_ACCESS(access));
  MR_ZERO(d[0]);
  MR_UPLOAD(d[0], line);
  MR_UPLOAD(d[1], plane);
  MR_UPLOAD(d[2], cube);
  FOR(rank, 3) {
    try_maps(d[rank], access);
    blank(memory, SIZE * sizeof *memory);
    if (rank == 0)
      MR_DOWNLOAD(line, d[0]);
    else if (rank == 1)
      MR_DOWNLOAD(plane, d[1]);
    else
      MR_DOWNLOAD(cube, d[2]);
    EXPECT(holds_samples(memory, 0, SIZE, 1, 0));
    MR_FREE(d[rank]);
  }
  EXPECT_NO_ERROR();
  release(memory);
}

static void transfers_that_do_not_fit(int negative) {
  unsigned *memory = new_blank(2 * SIZE);
  MR_ARRAY(ROWS, COLUMNS) unsigned *samples = new_samples(SIZE), *a = memory;
  MR_ARRAY(ROWS + 1, COLUMNS) unsigned *taller = memory;
  MR_ARRAY(COLUMNS, ROWS) unsigned *turned = memory;
  MR_ARRAY(SIZE) unsigned *flat = memory;
  MR_ARRAY(2, 2) unsigned *tile = memory, *missing = NULL;
  MR_ARRAY(ROWS, COLUMNS) short *shorts = (short *)memory;
  mr_buffer d, two_rows;
  MR_ALLOC(d, a, dev);
  MR_ALLOC(two_rows, a, dev, MR_PER_RUN(2));
  MR_UPLOAD(d, samples);
  RECORD_ERRORS(dev);

  MR_UPLOAD(d, a, 4, 3);
  EXPECT_ERROR("a: ");
  MR_DOWNLOAD(a, d, ROWS + 1, 0);
  EXPECT_ERROR("a: ");
  MR_DOWNLOAD(a, d, negative, 2);
  EXPECT_ERROR("a: ");
  MR_UPLOAD(d, a, 2, SIZE_MAX);
  EXPECT_ERROR("a: ");
  MR_DOWNLOAD(a, two_rows, 0, 3);
  EXPECT_ERROR("a: ");
  MR_UPLOAD(d, taller);
  EXPECT_ERROR("taller: ");
  MR_DOWNLOAD(turned, d);
  EXPECT_ERROR("turned: ");
  MR_UPLOAD(d, flat);
  EXPECT_ERROR("flat: ");
  MR_DOWNLOAD(shorts, d);
  EXPECT_ERROR("shorts: ");
  MR_UPLOAD(d, tile, MR_AT(0, COLUMNS - 1));
  EXPECT_ERROR("tile: ");
  MR_DOWNLOAD(tile, d, MR_AT(negative, 0));
  EXPECT_ERROR("tile: ");
  MR_UPLOAD(d, missing, MR_AT(0, 0));
  EXPECT_ERROR("missing: ");
  MR_UPLOAD(d, tile);
  EXPECT_ERROR("tile: ");
  MR_MAP(short, halves, d, write) {
    halves[0] = 0;
  }
  EXPECT_ERROR("2 bytes");
  MR_MAP(const unsigned char, bytes, d, read) {
    EXPECT(memcmp(bytes, samples, SIZE * sizeof *samples) == 0);
  }
  MR_COPY(two_rows, d);
  EXPECT_ERROR("two_rows");

  EXPECT(is_blank(memory, 2 * SIZE * sizeof *memory));
  MR_DOWNLOAD(a, d);
  EXPECT(holds_samples(a, 0, SIZE, 1, 0));
  MR_FREE(d);
  MR_FREE(two_rows);
  EXPECT_NO_ERROR();
  release(samples);
  release(memory);
}

// A copy of a buffer's value knows that the buffer is gone, even when another
// buffer has taken its place.
static void freed_buffers(void) {
  MR_ARRAY(SIZE) unsigned *a = new_samples(SIZE);
  mr_buffer d, successor;
  MR_ALLOC(d, a, dev);
  mr_buffer stale = d;
  MR_FREE(d);
  MR_ALLOC(successor, a, dev);
  MR_UPLOAD(successor, a);
  RECORD_ERRORS(dev);
  RECORD_ERRORS(NULL);

  MR_UPLOAD(d, a);
  EXPECT_ERROR("freed");
  MR_DOWNLOAD(a, stale);
  EXPECT_ERROR("freed");
  MR_ZERO(stale);
  EXPECT_ERROR("freed");
  MR_COPY(successor, stale);
  EXPECT_ERROR("freed");
  MR_MAP(unsigned, p, stale, write) {
    EXPECT(!p);
  }
  EXPECT_ERROR("freed");
  MR_LAUNCH(dev, KERNEL(dev, count_up), MR_GLOBAL(1), stale, 1, 0u);
  EXPECT_ERROR("freed");
  MR_FREE(stale);

  MR_DOWNLOAD(a, successor);
  EXPECT(holds_samples(a, 0, SIZE, 1, 0));
  MR_FREE(successor);
  EXPECT_NO_ERROR();
  release(a);
}

#ifdef MR_LANG_OPENCL
// OpenCL leaves two buffers over the same memory undefined.
static void overlapping_wrappers(void) {
  unsigned *memory = new_blank(SIZE + 1);
  MR_ARRAY(SIZE) MR_MEMORY(host_ptr) unsigned *a = memory, *b = memory + 1;
  mr_buffer over_a, over_b;
  RECORD_ERRORS(dev);
  MR_ALLOC(over_a, a, dev);
  MR_ALLOC(over_b, b, dev);
  EXPECT_ERROR("b: ");
  MR_FREE(over_a);
  MR_ALLOC(over_b, b, dev);
  MR_FREE(over_b);
  EXPECT_NO_ERROR();
  release(memory);
}
#endif

static void allocations_that_cannot_be(int negative, size_t huge) {
  MR_ARRAY(negative) unsigned *below_zero = NULL;
  MR_ARRAY(huge, huge) unsigned *vast = NULL;
  MR_ARRAY(SIZE) unsigned *a = NULL;
  mr_buffer d, second;
  RECORD_ERRORS(dev);
  RECORD_ERRORS(NULL);
  MR_ALLOC(d, below_zero, dev);
  EXPECT_ERROR("below_zero: ");
  MR_ALLOC(d, vast, dev);
  EXPECT_ERROR("vast: ");
  MR_HOST_ALLOC(vast);
  EXPECT_ERROR("vast: ");
  EXPECT(vast == NULL);

  mr_set_budget(dev, (2 * SIZE - 1) * sizeof *a);
  MR_ALLOC(d, a, dev);
  MR_ALLOC(second, a, dev);
  EXPECT_ERROR("budget");
  MR_FREE(second);
  MR_FREE(d);
  MR_ALLOC(second, a, dev);
  MR_FREE(second);
  EXPECT_NO_ERROR();
}

int main(void) {
  dev = mr_open(NULL);
  const mr_access accesses[] = {MR_ACCESS_AUTO, MR_ACCESS_NONE, MR_ACCESS_READ,
                                MR_ACCESS_WRITE, MR_ACCESS_READ_WRITE};
  FOR(k, 5) {
    host_access_limits_only_maps(accesses[k]);
  }
  transfers_that_do_not_fit(-1);
  freed_buffers();
#ifdef MR_LANG_OPENCL
  overlapping_wrappers();
#endif
  allocations_that_cannot_be(-1, (size_t)1 << 33);
  mr_close(dev);
  return 0;
}
