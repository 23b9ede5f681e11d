// C++ refuses these itself.
// RUN: %verify %s --lang=c
#include <memrewrite.h>

void into(mr_device *dev, int n) {
  goto inside;                       // expect: jump
  switch (n) {
  case 0:
    MR_FOR_CHUNKS(c, n, dev) {
    case 1:                          // expect: jump(case 1:)
    inside:;
    }
  }
}
