// RUN: %verify %s --lang=c
#include <memrewrite.h>

#define INPUT(a) MR_IN(a)
#define TWICE(x) ((x) + (x))
#define TIMED(statement) statement
#define COUNT(n) do { ++(n); } while (0)
#define TWO_STATEMENTS(n) ++(n); --(n)

void macros(mr_device *dev, int n, MR_ARRAY(n) int *a) {
  MR_FOR_CHUNKS(c, 4, dev) {
    n = TWICE(MR_IN(a)[0]);
    (void)INPUT(a);                           // expect: in-macro(INPUT(a))
    TIMED(MR_FAIL(c, "no"));                  // expect: in-macro
  }
  TIMED(MR_FOR_CHUNKS(c, 4, dev){})           // expect: in-macro
  MR_FOR_CHUNKS(c, 4, dev) COUNT(n);
  MR_FOR_CHUNKS(c, 4, dev) if (n) COUNT(n); else for (;;) break;
  MR_FOR_CHUNKS(c, 4, dev) TWO_STATEMENTS(n); // expect: in-macro
  MR_SYNC(dev), ++n;                          // expect: not-a-statement
  for (MR_SYNC(dev);;)                        // expect: not-a-statement
    break;

#ifndef MR_LANG_C
  MR_SYNC(dev);
#elif MR_DEFAULT_ORDER_C
#else
  MR_SYNC(dev);
#endif
#ifdef FAST
#define LOOP MR_FOR_CHUNKS
  // MR_FOR_CHUNKS
  MR_FOR_CHUNKS(c, 4, dev) { (void)MR_IN(a); } // expect: skipped-loop(MR_FOR_CHUNKS)
#endif
}
