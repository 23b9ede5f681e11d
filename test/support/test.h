// What the executable tests share. Include it first. It is C99 and C++11.
#ifndef MEMREWRITE_TEST_TEST_H
#define MEMREWRITE_TEST_TEST_H

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "kernels.h"
#include <memrewrite.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Not 1, which is how the runtime ends a program.
enum { FAILED_CHECK_STATUS = 9 };

static inline void check(int holds, const char *what, const char *file,
                         int line) {
  if (holds)
    return;
  printf("%s:%d: not true: %s\n", file, line, what);
  exit(FAILED_CHECK_STATUS);
}

static inline void check_equal(long long left, long long right,
                               const char *what, const char *file, int line) {
  if (left != right)
    printf("%lld is not %lld\n", left, right);
  check(left == right, what, file, line);
}

static inline void check_contains(const char *text, const char *part,
                                  const char *file, int line) {
  int found = text && strstr(text, part);
  if (!found)
    printf("\"%s\" lacks \"%s\"\n", text ? text : "(no text)", part);
  check(found, "the text holds the part", file, line);
}

#define EXPECT(...) check(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_EQ(left, right)                                                 \
  check_equal((long long)(left), (long long)(right), #left " == " #right,      \
              __FILE__, __LINE__)
#define EXPECT_CONTAINS(text, part)                                            \
  check_contains(text, part, __FILE__, __LINE__)

#define FOR(i, count) for (size_t i = 0; i != (size_t)(count); i++)

// A kernel of kernels.h, for MR_LAUNCH.
#ifdef MR_LANG_C
#define KERNEL(dev, name) name
#else
#define KERNEL(dev, name) mr_kernel_file(dev, kernels_path(), #name, "")
#endif

// The --memory of this build, or "c".
static inline int kind_is(const char *kind) {
  return strcmp(TEST_KIND, kind) == 0;
}

// The place of element (i, j) in an array of that shape and the default order.
static inline size_t at(size_t i, size_t j, size_t rows, size_t columns) {
#ifdef MR_DEFAULT_ORDER_F
  (void)columns;
  return i + j * rows;
#else
  (void)rows;
  return i * columns + j;
#endif
}

// Test data: never zero, and with no period that could hide a wrong offset.
static inline unsigned sample(size_t k) {
  return (unsigned)(1 + (k * k * 31 + k * 7919) % 1000003);
}

static inline void fill_samples(unsigned *array, size_t count) {
  FOR(k, count) {
    array[k] = sample(k);
  }
}

// What memory holds until something writes to it.
enum { BLANK_BYTE = 0xC3, PAGE_BYTES = 4096 };
#define BLANK 0xC3C3C3C3u

static inline void blank(void *memory, size_t bytes) {
  memset(memory, BLANK_BYTE, bytes);
}

static inline int holds_only(const void *memory, size_t bytes, int byte) {
  FOR(k, bytes) {
    if (((const unsigned char *)memory)[k] != byte)
      return 0;
  }
  return 1;
}

static inline int is_blank(const void *memory, size_t bytes) {
  return holds_only(memory, bytes, BLANK_BYTE);
}

// Blank, page-aligned memory between two fences, which `release` inspects.
static inline void *allocate(size_t bytes) {
  void *block = NULL;
  EXPECT_EQ(posix_memalign(&block, PAGE_BYTES, bytes + 2 * PAGE_BYTES), 0);
  blank(block, bytes + 2 * PAGE_BYTES);
  memcpy(block, &bytes, sizeof bytes);
  return (char *)block + PAGE_BYTES;
}

static inline void release(void *memory) {
  char *block = (char *)memory - PAGE_BYTES;
  size_t bytes;
  memcpy(&bytes, block, sizeof bytes);
  EXPECT(is_blank(block + sizeof bytes, PAGE_BYTES - sizeof bytes));
  EXPECT(is_blank(block + PAGE_BYTES + bytes, PAGE_BYTES));
  free(block);
}

static inline unsigned *new_blank(size_t count) {
  return (unsigned *)allocate(count * sizeof(unsigned));
}

static inline unsigned *new_samples(size_t count) {
  unsigned *array = new_blank(count);
  fill_samples(array, count);
  return array;
}

#endif
