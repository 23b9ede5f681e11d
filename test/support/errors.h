// For tests of run-time errors: a handler that records them, and checks on it.
#ifndef MEMREWRITE_TEST_ERRORS_H
#define MEMREWRITE_TEST_ERRORS_H

#include "test.h"

static struct {
  int count;
  int since_line;
  char message[8192];
} errors;

static inline void record_error(const char *message, void *user) {
  EXPECT(user == &errors);
  errors.count++;
  snprintf(errors.message, sizeof errors.message, "%s", message);
}

#define RECORD_ERRORS(dev)                                                     \
  (errors.since_line = __LINE__, mr_on_error(dev, record_error, &errors))

static inline void check_error(const char *part, int located, const char *file,
                               int line) {
  check_equal(errors.count, 1, "one error was reported", file, line);
  check_contains(errors.message, part, file, line);
  if (located) {
    const char *place = strstr(errors.message, file);
    int named = place ? atoi(place + strlen(file) + 1) : 0;
    check(errors.since_line < named && named < line, errors.message, file,
          line);
  }
  errors.count = 0;
  errors.message[0] = '\0';
  errors.since_line = line;
}

// One error was reported since the last check, and its message holds `part`.
// A loop's or statement's error also names a line between the two checks.
#define EXPECT_ERROR(part) check_error(part, 1, __FILE__, __LINE__)
#define EXPECT_FUNCTION_ERROR(part) check_error(part, 0, __FILE__, __LINE__)
#define EXPECT_NO_ERROR()                                                      \
  check(errors.count == 0, errors.message, __FILE__, __LINE__)

#endif
