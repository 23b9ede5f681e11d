// A diagnostic gives the cause, its name, and a note at the declaration.
// RUN: not memrewrite --check %s 2>&1 | FileCheck %s
#include <memrewrite.h>

void clear(mr_device *dev, MR_ARRAY(4) const float *samples) {
  MR_FOR_CHUNKS(c, 4, dev) { (void)MR_OUT(samples); }
}
// CHECK: notes.c:6:36: error: MR_OUT writes to 'samples', whose elements are const [memrewrite-const-output]
// CHECK: notes.c:5:53: note: 'samples' is declared here
