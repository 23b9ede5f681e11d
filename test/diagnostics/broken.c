// What Clang refuses is not blamed a second time, and the rest is still checked.
// RUN: %verify %s
// RUN: not memrewrite --check %s -- -x c++ 2>&1 | FileCheck %s --implicit-check-not=[memrewrite-
// CHECK: [memrewrite-const-output]
#include <memrewrite.h>

void typing(mr_device *dev, int n, MR_ARRAY(n) const float *a,
            MR_ARRAY(n) unknown_type *b) {      // expect: clang
  MR_FOR_CHUNKS(c, missing, dev) {              // expect: clang
    (void)MR_IN(a);
  }
  MR_FOR_CHUNKS(c, n, dev) {
    (void)MR_IN(b);
    (void)MR_IN(nowhere);                       // expect: clang
    (void)MR_OUT(a);                            // expect: const-output
  }
}
