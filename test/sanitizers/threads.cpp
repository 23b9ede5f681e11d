// Two threads call the same rewritten functions, each with a device of its own.
// They share their input, and are large enough for the runtime's own threads.
//
// RUN: %{thread-runtime}
// RUN: %matrix %s %t --libs %{thread-libs} --cflags '%{thread}' --kinds c,auto,host-ptr --on host,pocl,discrete --env MEMREWRITE_TRACE=%t/trace.json
// RUN: %{python} -m json.tool %t/trace.json > /dev/null
// RUN: %{address-runtime}
// RUN: %matrix %s %t.address --libs %{address-libs} --cflags '%{address}' --kinds auto --on discrete
#include "test.h"
#include <thread>

constexpr size_t Rows = 1030, Columns = 512, Cells = Rows * Columns;

static void twicePlus(mr_device *dev,
                      MR_ARRAY_C(Rows, Columns) const unsigned *in,
                      MR_ARRAY_C(Rows, Columns) unsigned *out,
                      unsigned addend) {
  MR_FOR_CHUNKS(c, Rows, dev, MR_PER_RUN(256)) {
    const int count = c.this_run * Columns;
    MR_LAUNCH(c, KERNEL(dev, twice_plus), MR_GLOBAL(count), MR_IN(in),
              MR_OUT(out), count, addend);
  }
}

// Reordering and reducing are work for the runtime's threads in every kind.
static void addTwice(mr_device *dev,
                     MR_ARRAY_C(Rows, Columns) const unsigned *in,
                     MR_ARRAY_C(Rows, Columns) unsigned *sum) {
  MR_FOR_CHUNKS(c, 2, dev, MR_PER_RUN(1)) {
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_GLOBAL(Cells),
              MR_WHOLE(in, MR_ORDER(F)), MR_SUM(sum, MR_ORDER(F)), int(Cells));
  }
}

static void throughBuffer(mr_device *dev, MR_ARRAY(Cells) unsigned *data) {
  MR_ARRAY(Cells) unsigned *staging = nullptr;
  mr_buffer d;
  MR_HOST_ALLOC(staging, dev);
  MR_ALLOC(d, data, dev);
  MR_UPLOAD(d, data);
  MR_DOWNLOAD(staging, d);
  EXPECT(memcmp(staging, data, Cells * sizeof *data) == 0);
  MR_FREE(d);
  MR_HOST_FREE(staging, dev);
}

static void countError(const char *, void *count) {
  ++*static_cast<int *>(count);
}

static void work(unsigned number, const unsigned *in) {
  int errors = 0;
  mr_on_error(nullptr, countError, &errors);
  mr_device *dev = mr_open(number ? "1" : "0");
  EXPECT(mr_device_name(0));
  unsigned *out = new_blank(Cells);
  FOR(round, 2) {
    if (round)
      mr_pin(dev, out, Cells * sizeof *out);
    twicePlus(dev, in, out, number);
    addTwice(dev, in, out);
    EXPECT(holds_samples(out, 0, Cells, 4, number));
    throughBuffer(dev, out);
  }
  // An error is seen by its own thread alone.
  if (number)
    twicePlus(dev, nullptr, out, 0);
  EXPECT_EQ(errors, number);
  EXPECT_EQ(mr_error(nullptr) != nullptr, number);
  mr_close(dev);
  release(out);
}

int main() {
  unsigned *in = new_samples(Cells);
  std::thread first(work, 0, in), second(work, 1, in);
  first.join();
  second.join();
  release(in);
}
