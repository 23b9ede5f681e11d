// An array and its extent inside an anonymous struct.
// RUN: memrewrite %s --lang=c -o %t.c && FileCheck %s < %t.c
// RUN: %{cc} %{warnings} %t.c %{c-flags} -o %t && %t
#include <memrewrite.h>

struct field {
  union {
    struct {
      int n;
      MR_ARRAY(n) float *values;
    };
    long raw;
  };
};

int main(void) {
  float data[3] = {1, 1, 1};
  struct field f = {.n = 2, .values = data};
  // CHECK: {(size_t)f.n}
  MR_ZERO(f.values);
  return data[1] != 0 || data[2] != 1;
}
