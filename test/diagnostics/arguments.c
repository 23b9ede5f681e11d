// RUN: %verify %s
// RUN: %verify %s -- -x c++
#include <memrewrite.h>

enum color { RED };
#define EDGES MR_HALO(1, 1)
#define SIZES n, 2

void roles(mr_device *dev, cl_kernel k, int n, MR_ARRAY(n, 2) float *a,
           MR_ARRAY(n) float *b, MR_ARRAY(n) const float *in, mr_buffer d,
           MR_ARRAY(1) enum color *colors, MR_ARRAY(1) __int128 *wide) {
  MR_FOR_CHUNKS(c, n, dev, MR_PER_RUN(8), MR_MULTIPLE_OF(4)) {
    MR_LAUNCH(c, k, MR_GLOBAL(SIZES), MR_IN(a, EDGES), MR_OUT(a), MR_WHOLE(a), MR_STRIDE(a, 1));
    MR_LAUNCH(c, k, MR_IN(b), MR_IN(b, MR_AXIS(0)), MR_ROWS(b), MR_LOCAL(int, n), d);
  }
  MR_FOR_CHUNKS(c, n, dev, MR_PER_RUN(8), MR_MULTIPLE_OF(3)) {} // expect: conflicting-options
  MR_FOR_CHUNKS(c, n, dev, MR_FROM(1), MR_FROM(2)) {}           // expect: conflicting-options(MR_FROM(2))
  MR_FOR_CHUNKS(c, n, dev, MR_AXIS(1), 5) {}                    // expect: unsuitable-option unsuitable-option(5)
  MR_FOR_CHUNKS(c, dev, n) {}                                   // expect: argument-type(dev) argument-type(n)
  MR_FOR_CHUNKS(c, n) {}                                        // expect: argument-count
  MR_FOR_CHUNKS(c, n, dev) {
    (void)MR_IN(a, MR_AXIS(n));                        // expect: axis(n)
    (void)MR_IN(a, MR_AXIS(-1));                       // expect: axis
    (void)MR_IN(a, MR_HALO(1, 1), MR_OVERLAP(1, 1));   // expect: conflicting-options
    (void)MR_IN(a, MR_HALO(1));                        // expect: argument-count
    (void)MR_IN(a, MR_ORDER(G));                       // expect: unknown-word
    (void)MR_WHOLE(a, MR_AXIS(1));                     // expect: unsuitable-option
    (void)MR_MIN(b, MR_ZEROED);                        // expect: unsuitable-option(MR_ZEROED)
    (void)MR_MAX(b);                                   // expect: conflicting-roles
    (void)MR_SUM(colors);                              // expect: reduction-type
    (void)MR_SUM(wide);                                // expect: reduction-type
    (void)MR_SUM(in);                                  // expect: const-output
    (void)MR_ZEROED;                                   // expect: unsuitable-option
  }
  MR_FOR_CHUNKS(c, n, dev) {
    (void)MR_IN(a), (void)MR_OUT(a, MR_ZEROED);        // expect: conflicting-options
    (void)MR_STRIDE(a, 2);                             // expect: axis
    (void)MR_ROWS(b);                                  // expect: missing-role
    (void)MR_SVM(b);                                   // expect: argument-type
    MR_COPY(MR_IN(in), MR_IN(a));                      // expect: conflicting-roles
    MR_COPY(d, MR_IN(in));                             // expect: argument-type(d)
    MR_LAUNCH(c, k, in + c.offset);                    // expect: missing-role(in)
    MR_LAUNCH(c, k, 1, MR_GLOBAL(n));                  // expect: unsuitable-option
    MR_LAUNCH(c, k, MR_GROUP(4, 4));                   // expect: launch-size
    MR_LAUNCH(c, k, MR_GLOBAL(1, 2, 3, 4));            // expect: argument-count
    MR_LAUNCH(c, k, MR_EVENT(&n));                     // expect: argument-type
    MR_LAUNCH(c, "k");                                 // expect: argument-type
    MR_FAIL(c, n);                                     // expect: argument-type
    MR_FAIL(dev, "no");                                // expect: launch-target
  }
}

void statements(mr_device *dev, cl_command_queue queue, cl_kernel k, mr_chunk c,
                const mr_buffer *kept, mr_buffer d, MR_ARRAY(2, 2) int *a,
                MR_ARRAY(2) const int *in) {
  MR_ARRAY() int fixed[2];
  MR_ALLOC(d, a, queue);                  // expect: argument-type(queue)
  MR_ALLOC(*kept, a, dev);                // expect: argument-type
  MR_ALLOC(d, a, dev, MR_ZEROED);         // expect: unsuitable-option
  MR_UPLOAD(*kept, a, MR_AT(1));          // expect: rank
  MR_UPLOAD(d.mem, a);                    // expect: argument-type
  MR_ZERO(in);                            // expect: const-output
  MR_HOST_ALLOC(fixed);                   // expect: argument-type
  MR_MAP(int, p, d, modify) {}            // expect: unknown-word
  MR_LAUNCH(dev, k, MR_GLOBAL(1), a);     // expect: missing-role
  MR_LAUNCH(c, k, d);                     // expect: role-outside-loop
}
