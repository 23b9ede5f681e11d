// A loop's run-time errors: one located message, and nothing lost.
//
// RUN: %matrix %s %t --kinds c,auto,buffer,svm --not-on discrete-eager,unified-eager,oclgrind
//
// Without a handler, the message goes to standard error and the status is 1.
// RUN: %if !exporting %{ (%t/c.C.exe unhandled 2>&1 || echo "status $?") | FileCheck %s --check-prefix=EXIT %}
#include "errors.h"

enum { ROWS = 40 };

static mr_device *dev;
static int bodies;

static void unhandled(size_t n) {
  MR_ARRAY(n) unsigned *phi = new_samples(n);
  // EXIT: memrewrite: {{.*}}errors.c:[[#@LINE+2]]: phi: {{.*}}
  // EXIT-NEXT: status 1
  MR_FOR_CHUNKS(c, n + 1, dev) {
    (void)MR_IN(phi);
  }
}

static void bad_shapes(int negative, size_t huge, size_t four) {
  unsigned *memory = new_blank(ROWS);
  MR_ARRAY(ROWS) unsigned *fine = memory, *missing = NULL;
  MR_ARRAY(ROWS, negative) unsigned *below_zero = memory;
  MR_ARRAY(ROWS, huge, huge) unsigned *vast = memory;
  MR_ARRAY(ROWS, four) unsigned small[ROWS * 3];
  MR_ARRAY(ROWS, four) MR_WITHIN(ROWS, 3) unsigned *wide = memory;
  mr_stats before = mr_get_stats(dev);
  RECORD_ERRORS(dev);

  MR_FOR_CHUNKS(c, ROWS, dev) {
    bodies += !!MR_OUT(below_zero, MR_ZEROED);
  }
  EXPECT_ERROR("below_zero: ");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    bodies += !!MR_OUT(vast, MR_ZEROED);
  }
  EXPECT_ERROR("vast: ");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    bodies += MR_IN(fine) && MR_OUT(small);
  }
  EXPECT_ERROR("small: ");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    bodies += !!MR_OUT(wide, MR_ZEROED);
  }
  EXPECT_ERROR("wide: ");
  MR_FOR_CHUNKS(c, ROWS + 1, dev) {
    bodies += !!MR_OUT(fine, MR_ZEROED);
  }
  EXPECT_ERROR("fine: ");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    bodies += !!MR_IN(missing);
  }
  EXPECT_ERROR("missing: ");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    bodies += !!MR_IN(fine, MR_HALO(negative, 0));
  }
  EXPECT_ERROR("fine: ");

  EXPECT_EQ(bodies, 0);
  EXPECT_EQ(mr_get_stats(dev).bytes_uploaded, before.bytes_uploaded);
  EXPECT(is_blank(memory, ROWS * sizeof *memory));
  release(memory);
}

static void bad_options(int zero, int negative) {
  MR_ARRAY(ROWS) unsigned *a = new_blank(ROWS);
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(zero)) {
    bodies += !!MR_IN(a);
  }
  EXPECT_ERROR("MR_PER_RUN");
  MR_FOR_CHUNKS(c, ROWS, dev, MR_MULTIPLE_OF(zero)) {
    bodies += !!MR_IN(a);
  }
  EXPECT_ERROR("MR_MULTIPLE_OF");
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(zero + 6), MR_MULTIPLE_OF(4)) {
    bodies += !!MR_IN(a);
  }
  EXPECT_ERROR("MR_MULTIPLE_OF");
  MR_FOR_CHUNKS(c, ROWS, dev, MR_FROM(negative)) {
    bodies += !!MR_IN(a);
  }
  EXPECT_ERROR("negative");
  // As in any `for` loop, this range is empty.
  MR_FOR_CHUNKS(c, negative, dev) {
    bodies += !!MR_IN(a);
  }
  EXPECT_NO_ERROR();

  mr_set_budget(dev, 8 * sizeof *a);
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(9)) {
    bodies += !!MR_IN(a);
  }
  EXPECT_ERROR("budget");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    bodies += !!MR_WHOLE(a);
  }
  EXPECT_ERROR("budget");
  EXPECT_EQ(bodies, 0);

  // The pipeline shrinks to one chunk before that is an error.
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(8)) {
    (void)MR_OUT(a, MR_ZEROED);
  }
  EXPECT_NO_ERROR();
  EXPECT(holds_only(a, ROWS * sizeof *a, 0));
  mr_set_budget(dev, 0);
  release(a);
}

static void the_body_fails(size_t offset) {
  MR_ARRAY(ROWS) unsigned *in = new_samples(ROWS), *out = new_blank(ROWS);
  size_t finished = 0;
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(4)) {
    if (c.offset == offset) {
      MR_FAIL(c, "diverged at 100%s");
      MR_FAIL(c, "a second failure is skipped");
    }
    MR_COPY(MR_OUT(out), MR_IN(in));
    EXPECT_EQ(errors.count, 0);
    finished += c.this_run;
  }
  EXPECT_ERROR("diverged at 100%s");
  EXPECT_EQ(finished, offset + 4);
  EXPECT(is_blank(out + finished, (ROWS - finished) * sizeof *out));

  MR_FOR_CHUNKS(c, ROWS, dev) {
    MR_COPY(MR_OUT(out), MR_IN(in));
  }
  EXPECT_NO_ERROR();
  EXPECT(holds_samples(out, 0, ROWS, 1, 0));
  release(in);
  release(out);
}

static void the_first_message_is_kept(void) {
  RECORD_ERRORS(dev);
  mr_clear_error(dev);
  EXPECT(mr_error(dev) == NULL);
  MR_FOR_CHUNKS(c, 1, dev) {
    MR_FAIL(c, "first");
  }
  EXPECT_ERROR("first");
  MR_FOR_CHUNKS(c, 1, dev) {
    MR_FAIL(c, "second");
  }
  EXPECT_ERROR("second");
  EXPECT_CONTAINS(mr_error(dev), "first");
  mr_clear_error(dev);
  EXPECT(mr_error(dev) == NULL);
}

static void inner_loop(mr_device *device) {
  MR_FOR_CHUNKS(c, 1, device) {
    bodies++;
  }
}

static void loops_nest_only_on_another_device(void) {
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, 1, dev) {
    inner_loop(dev);
  }
  EXPECT_FUNCTION_ERROR("nest");
  EXPECT_EQ(bodies, 0);

  mr_device *other = mr_open(NULL);
  MR_FOR_CHUNKS(c, 2, dev, MR_PER_RUN(1)) {
    inner_loop(other);
  }
  EXPECT_NO_ERROR();
  EXPECT_EQ(bodies, 2);
  bodies = 0;
  mr_close(other);
}

static void the_body_changes_the_chunk(void) {
  MR_ARRAY(ROWS) unsigned *out = new_blank(ROWS);
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(4)) {
    (void)MR_OUT(out, MR_ZEROED);
    c.offset += 8;
  }
  EXPECT_ERROR("changed");
  EXPECT(is_blank(out + 4, (ROWS - 4) * sizeof *out));
  release(out);
}

static void closing_waits_for_the_loop(void) {
  MR_ARRAY(ROWS) unsigned *in = new_samples(ROWS), *out = new_blank(ROWS);
  mr_device *closed = mr_open(NULL);
  MR_FOR_CHUNKS(c, ROWS, closed, MR_PER_RUN(4)) {
    if (c.offset == 0)
      mr_close(closed);
    MR_COPY(MR_OUT(out), MR_IN(in));
  }
  EXPECT(holds_samples(out, 0, ROWS, 1, 0));
  release(in);
  release(out);
}

static void no_device(mr_device *none) {
  RECORD_ERRORS(NULL);
  MR_FOR_CHUNKS(c, 1, none) {
    bodies++;
  }
  EXPECT_ERROR("device");
  EXPECT_EQ(bodies, 0);
}

static void chunks_of_unequal_size(size_t columns) {
  MR_ARRAY(ROWS) unsigned *narrow = new_blank(ROWS);
  MR_ARRAY(ROWS, columns) unsigned *wide = new_samples(ROWS * columns);
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, ROWS, dev) {
    MR_COPY(MR_OUT(narrow), MR_IN(wide));
  }
  EXPECT_ERROR("narrow");
  release(narrow);
  release(wide);
}

#ifdef MR_LANG_OPENCL
static void bad_launches(void) {
  MR_ARRAY(ROWS) unsigned *out = new_blank(ROWS);
  cl_kernel count = KERNEL(dev, count_up);
  RECORD_ERRORS(dev);
  MR_FOR_CHUNKS(c, ROWS, dev) {
    MR_LAUNCH(c, count, MR_OUT(out), 1);
  }
  EXPECT_ERROR("arguments");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    MR_LAUNCH(c, count, MR_OUT(out), 1, 2, 3);
  }
  EXPECT_ERROR("arguments");
  MR_FOR_CHUNKS(c, ROWS, dev) {
    MR_LAUNCH(c, count, MR_OUT(out), 1.0, 2u);
  }
  EXPECT_ERROR("(CL_INVALID_ARG_SIZE)");
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(6)) {
    MR_LAUNCH(c, count, MR_GROUP(4), MR_OUT(out), 6, 0u);
  }
  EXPECT_ERROR("per_run");
  release(out);
}
#endif

int main(int argc, char **argv) {
  dev = mr_open(NULL);
  if (argc > 1 && strcmp(argv[1], "unhandled") == 0)
    unhandled(ROWS);
  bad_shapes(-2, (size_t)1 << 33, 4);
  bad_options(0, -1);
  the_body_fails(0);
  the_body_fails(20);
  the_body_fails(36);
  the_first_message_is_kept();
  loops_nest_only_on_another_device();
  the_body_changes_the_chunk();
  closing_waits_for_the_loop();
  no_device(NULL);
  chunks_of_unequal_size(2);
#ifdef MR_LANG_OPENCL
  bad_launches();
#endif
  mr_close(dev);
  return 0;
}
