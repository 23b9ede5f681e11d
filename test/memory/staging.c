// From a staging array through two buffers to another staging array, to a plain
// array and to a section with gaps: on one mr_device, on two of one device, and
// on the first and last devices, which differ where there are two.
//
// RUN: %matrix %s %t --not-on discrete-eager,unified-eager
#include "test.h"

enum { ROWS = 9, COLUMNS = 5, SIZE = ROWS * COLUMNS, WIDTH = 8 };

static void pass_through(mr_device *from, mr_device *to) {
  MR_ARRAY(ROWS, COLUMNS) unsigned *source = NULL, *staged = NULL;
  MR_ARRAY(ROWS, COLUMNS) unsigned *plain = new_blank(SIZE);
  unsigned *storage = new_blank(ROWS * WIDTH);
  MR_ARRAY(ROWS, COLUMNS)
  MR_WITHIN(ROWS, WIDTH) unsigned *section = storage + 2;
  MR_HOST_ALLOC(source, from);
  MR_HOST_ALLOC(staged, to);
  fill_samples(source, SIZE);

  mr_buffer first, second;
  MR_ALLOC(first, source, from);
  MR_ALLOC(second, staged, to);
  MR_UPLOAD(first, source);
  // The copy must follow the launches on both devices.
  MR_LAUNCH(from, KERNEL(from, add_to), MR_GLOBAL(SIZE), first, first,
            (int)SIZE);
  MR_LAUNCH(to, KERNEL(to, count_up), MR_GLOBAL(SIZE), second, (int)SIZE, 0u);
  MR_COPY(second, first);
  MR_DOWNLOAD(staged, second);
  MR_DOWNLOAD(plain, second);
  MR_DOWNLOAD(section, second);
  EXPECT(holds_samples(staged, 0, SIZE, 2, 0));
  EXPECT(holds_samples(plain, 0, SIZE, 2, 0));
  FOR(k, ROWS * WIDTH) {
    size_t j = k % WIDTH - 2;
    EXPECT_EQ(storage[k], j < COLUMNS ? plain[k / WIDTH * COLUMNS + j] : BLANK);
  }

  // One device's staging array is ordinary memory to another.
  MR_FOR_CHUNKS(c, ROWS, to, MR_PER_RUN(4)) {
    MR_COPY(MR_OUT(staged), MR_IN(source));
  }
  EXPECT(holds_samples(staged, 0, SIZE, 1, 0));

  MR_FREE(first);
  MR_FREE(second);
  MR_HOST_FREE(source, from);
  MR_HOST_FREE(staged, to);
  release(plain);
  release(storage);
}

int main(void) {
  mr_device *dev = mr_open(NULL), *twin = mr_open(NULL);
  pass_through(dev, dev);
  pass_through(dev, twin);
  mr_close(twin);
  mr_close(dev);

  char last_index[24];
  snprintf(last_index, sizeof last_index, "%zu", mr_device_count() - 1);
  mr_device *first = mr_open("0"), *last = mr_open(last_index);
  pass_through(first, last);
  pass_through(last, first);
#ifdef MR_LANG_OPENCL
  // Two queues of one context.
  cl_command_queue queue =
      clCreateCommandQueue(mr_context(last), mr_device_id(last), 0, NULL);
  mr_device *sibling = mr_wrap(queue);
  pass_through(last, sibling);
  mr_close(sibling);
  clReleaseCommandQueue(queue);
#endif
  mr_close(first);
  mr_close(last);
  return 0;
}
