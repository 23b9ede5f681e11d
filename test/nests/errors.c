// What a nest refuses at run time, and what is true after an error in it.
//
// RUN: %matrix %s %t --kinds c,auto,svm,cuda --on host,discrete
#include "errors.h"

enum { N = 12, M = 10 };

static void shapes(mr_device *dev) {
  MR_ARRAY_C(N, M) unsigned *out = new_blank(N * M);
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(i, N + 1, dev) {
    MR_FOR_CHUNKS(j, M, dev) {
      (void)MR_OUT(out, MR_TILE(i, j), MR_ZEROED);
    }
  }
  EXPECT_ERROR("out: the loop's range needs 13 rows, but the shape (12, 10) "
               "has only 12 along axis 0");
  MR_FOR_CHUNKS(i, N, dev) {
    MR_FOR_CHUNKS(j, M + 1, dev) {
      (void)MR_OUT(out, MR_TILE(i, j), MR_ZEROED);
    }
  }
  EXPECT_ERROR("has only 10 along axis 1");
  size_t none = 0;
  MR_FOR_CHUNKS(i, N, dev) {
    MR_FOR_CHUNKS(j, M, dev, MR_PER_RUN(none)) {
      (void)MR_OUT(out, MR_TILE(i, j), MR_ZEROED);
    }
  }
  EXPECT_ERROR("MR_PER_RUN");
  EXPECT(is_blank(out, sizeof *out * N * M));
  release(out);
}

// A single loop allows both of these.
static void sharing(mr_device *dev) {
  MR_ARRAY(N) unsigned *out = new_samples(N), *same = out;
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(i, N, dev) {
    MR_FOR_CHUNKS(j, N, dev) {
      (void)MR_OUT(out, MR_TILE(i), MR_ZEROED);
      (void)MR_IN(same, MR_TILE(j));
    }
  }
  EXPECT_ERROR("out: the loop writes it, and it overlaps same");
  MR_FOR_CHUNKS(i, N, dev) {
    MR_FOR_CHUNKS(j, N, dev) {
      (void)MR_OUT(out, MR_TILE(i), MR_ZEROED);
      (void)MR_WHOLE(same);
    }
  }
  EXPECT_ERROR("overlaps same");
  EXPECT(holds_samples(out, 0, N, 1, 0));
  release(out);
}

static void room(mr_device *dev) {
  MR_ARRAY_C(N, M) unsigned *a = new_samples(N * M), *b = new_samples(N * M);
  RECORD_ERRORS(dev);
  mr_set_budget(dev, 60);
  MR_FOR_CHUNKS(i, N, dev) {
    MR_FOR_CHUNKS(j, N, dev) {
      (void)MR_IN(a, MR_TILE(i));
      (void)MR_IN(b, MR_TILE(j));
    }
  }
  EXPECT_ERROR(
      "a: tiles of 1 x 1 rows need 80 bytes (40 bytes for this array), but "
      "the budget leaves 60 bytes; cut more of its axes with MR_TILE");
  MR_FOR_CHUNKS(i, N, dev) {
    MR_FOR_CHUNKS(j, N, dev) {
      (void)MR_WHOLE(a);
      (void)MR_IN(b, MR_TILE(j));
    }
  }
  EXPECT_ERROR("for this array, which is not cut into tiles), but the budget");
  MR_FOR_CHUNKS(i, N, dev, MR_PER_RUN(4)) {
    MR_FOR_CHUNKS(j, M, dev, MR_PER_RUN(4)) {
      (void)MR_IN(a, MR_TILE(i, j));
    }
  }
  EXPECT_ERROR("leave MR_PER_RUN out, or lower it");
  mr_set_budget(dev, 0);
  release(a);
  release(b);
}

static void rounding_past_an_inner_chunk(mr_device *dev) {
#ifdef MR_LANG_OPENCL
  MR_ARRAY(M) unsigned *t = NULL;
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(i, N, dev, MR_PER_RUN(8)) {
    MR_FOR_CHUNKS(j, M, dev, MR_PER_RUN(3)) {
      MR_LAUNCH(i, KERNEL(dev, count_up), MR_GROUP(4),
                MR_SCRATCH(t, MR_TILE(j)), 1, 0u);
      MR_LAUNCH(j, KERNEL(dev, count_up), MR_GROUP(2), MR_SCRATCH(t), 1, 0u);
    }
  }
  EXPECT_ERROR(
      "MR_GROUP(2) rounds the global size up to 4, past c.per_run (3)");
#endif
  (void)dev;
}

// The bodies under way run to their ends, and no other begins.
static void failing_inner_body(mr_device *dev) {
  MR_ARRAY(N) unsigned *out = new_blank(N);
  size_t inner = 0, outer = 0;
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(i, N, dev, MR_PER_RUN(4)) {
    (void)MR_OUT(out, MR_TILE(i), MR_ZEROED);
    MR_FOR_CHUNKS(j, M, dev, MR_PER_RUN(2)) {
      if (i.offset == 4 && j.offset == 2)
        MR_FAIL(j, "no more");
      inner++;
    }
    outer++;
  }
  EXPECT_ERROR("no more");
  EXPECT(inner == 7 && outer == 2);
  EXPECT(holds_only(out, 4 * sizeof *out, 0));
  EXPECT(is_blank(out + 8, 4 * sizeof *out));
  release(out);
}

static void loop_through_a_call(mr_device *dev) {
  MR_FOR_CHUNKS(c, 1, dev) {
  }
}

static void nesting_through_a_call(mr_device *dev) {
  MR_FOR_CHUNKS(i, 1, dev) {
    MR_FOR_CHUNKS(j, 1, dev) {
      loop_through_a_call(dev);
    }
  }
  EXPECT_FUNCTION_ERROR("nest");
}

int main(void) {
  mr_device *dev = mr_open(NULL);
  shapes(dev);
  sharing(dev);
  room(dev);
  rounding_past_an_inner_chunk(dev);
  failing_inner_body(dev);
  nesting_through_a_call(dev);
  mr_close(dev);
  return 0;
}
