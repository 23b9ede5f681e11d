// Which chunks a loop visits, and how a body may leave them.
//
// RUN: %matrix %s %t
// RUN: FileCheck %s < %t/auto.C.text
#include "test.h"
#include <pthread.h>

static mr_device *dev;
static pthread_t caller;

static mr_chunk visited[2048];
static size_t visits;

static void visit(mr_chunk c) {
  EXPECT(pthread_equal(pthread_self(), caller));
  if (visits < sizeof visited / sizeof *visited)
    visited[visits++] = c;
}

// Checks that the visits covered [first, n) in order. Returns their per_run.
static size_t covered(size_t first, size_t n) {
  EXPECT(visits > 0);
  FOR(k, visits) {
    EXPECT_EQ(visited[k].offset, first);
    EXPECT_EQ(visited[k].per_run, visited[0].per_run);
    EXPECT_EQ(visited[k].this_run, least(visited[k].per_run, n - first));
    EXPECT(visited[k].this_run >= 1);
    first += visited[k].this_run;
  }
  EXPECT_EQ(first, n);
  visits = 0;
  return visited[0].per_run;
}

static void copies_range(size_t first, size_t n, size_t per_run) {
  MR_ARRAY(n, 3) unsigned *from = new_samples(n * 3), *to = new_blank(n * 3);
  MR_FOR_CHUNKS(c, n, dev, MR_PER_RUN(per_run), MR_FROM(first)) {
    visit(c);
    MR_COPY(MR_OUT(to), MR_IN(from));
  }
  if (first < n)
    EXPECT_EQ(covered(first, n), per_run);
  EXPECT_EQ(visits, 0);
  EXPECT(is_blank(to, least(first, n) * 3 * sizeof *to));
  EXPECT(holds_samples(to, first * 3, n * 3, 1, 0));
  release(from);
  release(to);
}

static void exact_chunks(void) {
  const size_t rows[] = {1, 7, 8, 9, 16, 41};
  FOR(k, sizeof rows / sizeof *rows) {
    copies_range(0, rows[k], 8);
  }
  copies_range(0, 11, 1);
  copies_range(0, 5, 1000);
  copies_range(13, 41, 8);
  copies_range(40, 41, 8);
}

static void empty_ranges(void) {
  mr_stats before = mr_get_stats(dev);
  copies_range(0, 0, 8);
  copies_range(9, 9, 8);
  copies_range(12, 9, 8);

  MR_ARRAY() unsigned table[2] = {1, 2}, kept[2] = {3, 4}, zeroed[2] = {5, 6};
  MR_FOR_CHUNKS(c, 0, dev) {
    visit(c);
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_WHOLE(table), MR_SUM(kept), 2);
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_WHOLE(table),
              MR_SUM(zeroed, MR_ZEROED), 2);
  }
  EXPECT(visits == 0 && kept[0] == 3 && kept[1] == 4);
  EXPECT(zeroed[0] == 0 && zeroed[1] == 0);
  mr_stats after = mr_get_stats(dev);
  EXPECT_EQ(after.chunks, before.chunks);
  EXPECT_EQ(after.bytes_uploaded, before.bytes_uploaded);
  EXPECT_EQ(after.bytes_downloaded, before.bytes_downloaded);
}

static void arrays_without_elements(size_t none) {
  MR_ARRAY(10, none) unsigned *from = NULL, *to = NULL;
  MR_ARRAY(none) unsigned *table = NULL, *total = NULL;
  mr_stats before = mr_get_stats(dev);
  MR_FOR_CHUNKS(c, 10, dev, MR_PER_RUN(4)) {
    visit(c);
    MR_COPY(MR_OUT(to), MR_IN(from));
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_WHOLE(table), MR_SUM(total), 0);
  }
  covered(0, 10);
  EXPECT_EQ(mr_get_stats(dev).bytes_uploaded, before.bytes_uploaded);
  EXPECT_EQ(mr_get_stats(dev).bytes_downloaded, before.bytes_downloaded);

  MR_FOR_CHUNKS(c, 10, dev, MR_PER_RUN(3))
    visit(c);
  EXPECT_EQ(covered(0, 10), 3);
}

static void multiples(size_t n, size_t multiple, size_t budget) {
  MR_ARRAY(n) unsigned *from = new_samples(n), *to = new_blank(n);
  mr_set_budget(dev, budget);
  MR_FOR_CHUNKS(c, n, dev, MR_MULTIPLE_OF(multiple)) {
    visit(c);
    MR_COPY(MR_OUT(to), MR_IN(from));
  }
  mr_set_budget(dev, 0);
  size_t per_run = covered(0, n);
  EXPECT_EQ(per_run % multiple, 0);
  EXPECT(budget == 0 || 2 * per_run * sizeof(unsigned) <= budget);
  EXPECT(holds_samples(to, 0, n, 1, 0));
  release(from);
  release(to);
}

static int evaluations;

static size_t counted(size_t value) {
  evaluations++;
  return value;
}

// CHECK-LABEL: void arguments_are_read_once(
// CHECK: mr_begin_loop(*next++, (size_t)counted(1), (size_t)counted(n), __FILE__, [[#@LINE+8]]);
// CHECK-NEXT: mr_per_run(loop, (size_t)counted(6));
// CHECK-NEXT: mr_multiple_of(loop, (size_t)counted(3));
static void arguments_are_read_once(void) {
  size_t n = 20, columns = 2;
  unsigned *const result = new_blank(40), *const other = new_blank(40);
  MR_ARRAY(n, columns) unsigned *from = new_samples(40), *to = result;
  mr_device *devices[2] = {dev, NULL}, **next = devices;
  MR_FOR_CHUNKS(c, counted(n), *next++, MR_PER_RUN(counted(6)),
                MR_MULTIPLE_OF(counted(3)), MR_FROM(counted(1))) {
    visit(c);
    n = columns = 1;
    MR_COPY(MR_OUT(to), MR_IN(from));
  }
  EXPECT(evaluations == 4 && next == devices + 1);
  EXPECT_EQ(covered(1, 20), 6);
  EXPECT(holds_samples(result, 2, 40, 1, 0));

  // The next loop reads them again.
  to = other;
  MR_FOR_CHUNKS(c, n, dev) {
    MR_COPY(MR_OUT(to), MR_IN(from));
  }
  EXPECT(other[0] == sample(0) && is_blank(other + 1, 39 * sizeof *other));
  release(from);
  release(result);
  release(other);
}

// Enough chunks follow the `break` for a pipeline to have started on them.
static void continue_and_break(size_t last) {
  enum { ROWS = 100, PER_RUN = 8 };
  MR_ARRAY(ROWS) unsigned *data = new_samples(ROWS), *out = new_blank(ROWS);
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(PER_RUN)) {
    visit(c);
    int rows = (int)c.this_run;
    MR_LAUNCH(c, KERNEL(dev, twice_plus), MR_IN(data), MR_OUT(out), rows, 0u);
    if (c.offset == PER_RUN)
      continue;
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_OUT(out), MR_INOUT(data), rows);
    if (c.offset == last * PER_RUN)
      break;
  }
  size_t end = least((last + 1) * PER_RUN, ROWS);
  EXPECT_EQ(visits, last + 1);
  visits = 0;
  EXPECT(holds_samples(out, 0, end, 2, 0));
  EXPECT(is_blank(out + end, (ROWS - end) * sizeof *out));
  FOR(i, ROWS) {
    EXPECT_EQ(data[i], sample(i) * (i < end && i / PER_RUN != 1 ? 3 : 1));
  }
  release(data);
  release(out);
}

static void jumps_inside_the_body(void) {
  MR_ARRAY(10) unsigned *data = new_samples(10);
  for (int pass = 0; pass < 2; pass++)
    MR_FOR_CHUNKS(c, 10, dev, MR_PER_RUN(4)) {
      for (int k = 0; k < 3; k++) {
        if (k == 1)
          break;
        MR_LAUNCH(c, KERNEL(dev, twice_plus), MR_INOUT(data), MR_INOUT(data),
                  (int)c.this_run, 0u);
      }
      switch (pass) {
      case 0:
        break;
      default:
        goto skipped;
      }
      MR_LAUNCH(c, KERNEL(dev, twice_plus), MR_INOUT(data), MR_INOUT(data),
                (int)c.this_run, 1u);
    skipped:;
    }
  EXPECT(holds_samples(data, 0, 10, 8, 2));
  release(data);
}

int main(void) {
  caller = pthread_self();
  dev = mr_open(NULL);
  exact_chunks();
  empty_ranges();
  arrays_without_elements(0);
  multiples(5, 64, 0);
  multiples(1000, 7, 0);
  multiples(1000, 48, 2000);
  arguments_are_read_once();
  continue_and_break(0);
  continue_and_break(4);
  continue_and_break(12);
  jumps_inside_the_body();
  mr_close(dev);
  return 0;
}
