// For tests of what the runtime writes to standard error.
#ifndef MEMREWRITE_TEST_CAPTURE_H
#define MEMREWRITE_TEST_CAPTURE_H

#include "test.h"
#include <unistd.h>

static struct {
  FILE *file;
  int original;
  char text[16384];
} capture;

static inline void begin_capture(void) {
  capture.file = tmpfile();
  capture.original = dup(STDERR_FILENO);
  EXPECT(capture.file && capture.original >= 0);
  EXPECT(dup2(fileno(capture.file), STDERR_FILENO) >= 0);
}

static inline const char *end_capture(void) {
  fflush(stderr);
  EXPECT(dup2(capture.original, STDERR_FILENO) >= 0);
  close(capture.original);
  rewind(capture.file);
  size_t size = fread(capture.text, 1, sizeof capture.text - 1, capture.file);
  capture.text[size] = '\0';
  fclose(capture.file);
  return capture.text;
}

#endif
