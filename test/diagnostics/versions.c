// SVM needs OpenCL 2.0, which is the default where an array asks for it.
// RUN: %verify %s --cl-version=1.1
// RUN: %verify %s --cl-version=1.2
// RUN: memrewrite --check %s 2>&1 | count 0
// RUN: memrewrite --check %s --cl-version=2.0 2>&1 | count 0
#include <memrewrite.h>

void run(mr_device *dev, mr_buffer *d,
         MR_ARRAY(8) MR_MEMORY(svm) float *a,   // expect: svm-version(MR_MEMORY(svm))
         MR_ARRAY(8) MR_MEMORY(svm) float *b) { // expect: svm-version
  MR_ALLOC(*d, a, dev);
  MR_FOR_CHUNKS(c, 8, dev) { (void)MR_IN(b); }
}
