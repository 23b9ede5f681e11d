// Awkward but valid C around and inside the macros.
//
// RUN: %matrix %s %t --std gnu11 --kinds c,auto,pinned --on host,discrete --every-level
// RUN: %matrix %s %t.exact --std gnu11 --kinds host-ptr,svm --orders F --on discrete --options=--exact-lines
#include "errors.h"
#include <complex.h>

static mr_device *dev;

#define EXPECT_SAME(to, from) EXPECT(memcmp(to, from, sizeof to) == 0)

static void element_types(void) {
  typedef float Lanes __attribute__((vector_size(16)));
  enum Colour { RED, GREEN };
  union Word {
    int whole;
    char bytes[5];
  };
  MR_ARRAY() double complex z[3] = {1, 2 * I, 3}, z2[3];
  MR_ARRAY() Lanes lanes[3] = {{1}, {2}, {3}}, lanes2[3];
  MR_ARRAY() enum Colour colours[3] = {GREEN, RED, GREEN}, colours2[3];
  MR_ARRAY() union Word words[3] = {{1}, {2}, {3}}, words2[3];
  MR_ARRAY() struct {
    const char *name;
  } nameless[3] = {{"a"}, {"b"}, {"c"}}, nameless2[3];
  MR_ARRAY() long unsigned const int longs[3] = {1, 2, 3};
  MR_ARRAY() unsigned long longs2[3];
  MR_FOR_CHUNKS(c, 3, dev, MR_PER_RUN(2)) {
    MR_COPY(MR_OUT(z2), MR_IN(z));
    MR_COPY(MR_OUT(lanes2), MR_IN(lanes));
    MR_COPY(MR_OUT(colours2), MR_IN(colours));
    MR_COPY(MR_OUT(words2), MR_IN(words));
    MR_COPY(MR_OUT(nameless2), MR_IN(nameless));
    MR_COPY(MR_OUT(longs2), MR_IN(longs));
  }
  EXPECT_SAME(z2, z);
  EXPECT_SAME(lanes2, lanes);
  EXPECT_SAME(colours2, colours);
  EXPECT_SAME(words2, words);
  EXPECT_SAME(nameless2, nameless);
  EXPECT_SAME(longs2, longs);
}

static void qualifiers(MR_ARRAY(3) const volatile int *restrict from,
                       MR_ARRAY(3) volatile int *const to) {
  MR_ARRAY() _Atomic int counters[3];
  MR_FOR_CHUNKS(c, 3, dev, MR_PER_RUN(2)) {
    MR_COPY(MR_OUT(to), MR_IN(from));
    MR_COPY(MR_OUT(counters), MR_IN(from));
  }
  EXPECT(to[0] == from[0] && to[2] == from[2] && counters[2] == from[2]);
}

static void over_aligned_elements(void) {
  struct Line {
    _Alignas(256) char bytes[256];
  };
  MR_ARRAY() struct Line lines[3];
  MR_FOR_CHUNKS(c, 3, dev, MR_PER_RUN(2)) {
    (void)MR_OUT(lines, MR_ZEROED);
#ifdef MR_LANG_C
    const volatile uintptr_t address = (uintptr_t)MR_OUT(lines);
    EXPECT_EQ(address % 256, 0);
#endif
  }
  EXPECT(holds_only(lines, sizeof lines, 0));
}

// clang-format off
static void comments_and_line_breaks(void) {
  MR_ARRAY(/* rows, */ 6 // )
           ) unsigned from[6], to[6];
  fill_samples(from, 6);
  const char *text = NULL;
  MR_FOR_CHUNKS(c, 2 + // "
                   4, /* , */ dev,
                MR_PER_RUN(sizeof ", (" /* ' */)) // {
  {
    MR_LAUNCH(c, KERNEL(dev, twice_plus), MR_IN( // the input
                from), MR_\
OUT(to), (int)MR_ROWS(
                to) // all
                + 0, (unsigned)('"' + ',' + sizeof "a, very, long, literal, with, commas, that, no, line, break, may, \" split, in, two, parts, at, all"));
    text = "one \
line";
  } EXPECT(strcmp(text, "one line") == 0);
  EXPECT(holds_samples(to, 0, 6, 2, 34 + 44 + 99));
}

static void without_braces(int yes) {
  MR_ARRAY() unsigned a[2] = {1, 2};
  int taken = 0;
  if (!yes) MR_SYNC(dev); else taken++;
  do MR_SYNC(dev); while (0);
  if (yes) MR_FOR_CHUNKS(c, 2, dev) (void)MR_OUT(a, MR_ZEROED); else taken--;
  switch (yes) { case 1: MR_FOR_CHUNKS(c, 2, dev) break; taken++; break; default: taken--; }
  EXPECT(taken == 2 && a[1] == 0);
}
// clang-format on

#define STRING(x) #x
#define STRING_OF(x) STRING(x)
#define HERE "at " STRING_OF(__LINE__)
#define LINE ((unsigned)__LINE__)

static void line_numbers(void) {
  MR_ARRAY() unsigned direct[1], through_macro[1];
  const unsigned first = __LINE__;
  MR_FOR_CHUNKS(c, 1, dev, MR_PER_RUN(LINE)) {
    EXPECT_EQ(c.per_run, first + 1);
    MR_LAUNCH(c, KERNEL(dev, count_up), MR_OUT(direct), 1, __LINE__);
    MR_LAUNCH(c, KERNEL(dev, count_up), MR_OUT(through_macro), 1, LINE);
    EXPECT_EQ(__LINE__, first + 5);
  }
  EXPECT_EQ(__LINE__, first + 7);
  EXPECT_EQ(direct[0], first + 3);
  EXPECT_EQ(through_macro[0], first + 4);

  char expected[16];
  RECORD_ERRORS(dev);
  snprintf(expected, sizeof expected, "at %d", __LINE__ + 2);
  MR_FOR_CHUNKS(c, 1, dev)
    MR_FAIL(c, HERE);
  EXPECT_ERROR(expected);
}

#define ELEMENT unsigned

static void the_body_redefines_the_element_type(void) {
  MR_ARRAY(4) ELEMENT from[4] = {1, 2, 3, 4}, to[4] = {0};
  MR_FOR_CHUNKS(c, 4, dev, MR_PER_RUN(2)) {
#undef ELEMENT
#define ELEMENT char
    MR_COPY(MR_OUT(to), MR_IN(from));
  }
  EXPECT_SAME(to, from);
}

static void values(void) {
  const struct {
    unsigned tiny : 8;
  } bits = {200};
  register short small = -3;
  int calls = 0;
  MR_ARRAY() int out[1][5];
  MR_FOR_CHUNKS(c, 1, dev) {
    MR_LAUNCH(c, KERNEL(dev, take_values), MR_OUT(out),
              (unsigned char)bits.tiny, small, (calls++, 9L << 32),
              __extension__({
                float half = 1.25f;
                2 * half;
              }),
              (Pair){10, 17});
  }
  EXPECT(out[0][0] == 200 && out[0][1] == -3 && out[0][2] == 9);
  EXPECT(out[0][3] == 10 && out[0][4] == 7 && calls == 1);
}

static void locals_hide_the_c_library(size_t free, size_t malloc) {
  MR_ARRAY(free) unsigned from[4] = {1, 2, 3, 4}, to[4];
  MR_FOR_CHUNKS(c, free, dev, MR_PER_RUN(malloc)) {
    const int memcpy = 0;
    (void)memcpy;
    MR_COPY(MR_OUT(to), MR_IN(from));
  }
  EXPECT_EQ(to[3], 4);
}

static void buffers_are_evaluated_once(void) {
  MR_ARRAY(2) MR_MEMORY(host_ptr) unsigned unwritten[2];
  MR_ARRAY() unsigned out[2];
  mr_buffer d[1];
  int k = 0;
  MR_ALLOC(d[k++], unwritten, dev);
  MR_LAUNCH(dev, KERNEL(dev, count_up), MR_GLOBAL(2), d[k++ - 1], 2, 5u);
  MR_DOWNLOAD(out, d[k++ - 2]);
  MR_FREE(d[k++ - 3]);
  EXPECT(k == 4 && out[1] == 6);
}

int main(void) {
  dev = mr_open(NULL);
  element_types();
  const int from[3] = {4, 5, 6};
  int to[3];
  qualifiers(from, to);
  over_aligned_elements();
  comments_and_line_breaks();
  without_braces(1);
  line_numbers();
  the_body_redefines_the_element_type();
  values();
  locals_hide_the_c_library(4, 3);
  buffers_are_evaluated_once();
  mr_close(dev);
  return 0;
}
