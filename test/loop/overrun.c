// Oclgrind exits with 0 whatever it finds, yet its findings must fail a test.
//
// UNSUPPORTED: exporting
// RUN: not %matrix %s %t --kinds buffer --on oclgrind | FileCheck %s
// CHECK: FAILED buffer.C on oclgrind
// CHECK: Invalid write of size 4
// CHECK: exit status 0
#include "test.h"

int main(void) {
  mr_device *dev = mr_open(NULL);
  MR_ARRAY() unsigned out[4];
  MR_FOR_CHUNKS(c, 4, dev, MR_PER_RUN(4)) {
    MR_LAUNCH(c, KERNEL(dev, count_up), MR_GLOBAL(5), MR_OUT(out), 5, 0u);
  }
  mr_close(dev);
  return 0;
}
