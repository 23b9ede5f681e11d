// RUN: %verify %s --kernels %S/Inputs/kernels.cl
// RUN: %verify %s --kernels %S/Inputs/kernels.cl -- -x c++
#include <memrewrite.h>

struct point { float x, y, z; };
struct pair { float x, y; };

void launches(mr_device *dev, cl_kernel scale, cl_kernel vectors, cl_kernel move,
              cl_kernel reduce, size_t n, mr_buffer d, cl_mem raw, cl_float2 two,
              MR_ARRAY(n) float *a, MR_ARRAY(n) float *b, MR_ARRAY(n) double *wide,
              MR_ARRAY(n) int *ints, MR_ARRAY(n) struct point *points,
              MR_ARRAY(n) struct pair *pairs) {
  MR_FOR_CHUNKS(c, n, dev) {
    MR_LAUNCH(c, scale, MR_IN(a), MR_OUT(b), 2.0f);
    MR_LAUNCH(c, scale, MR_OUT(b), raw, 2.0f);
    MR_LAUNCH(c, scale, MR_IN(points), d, 2.0f);
    MR_LAUNCH(c, vectors, MR_IN(a), MR_IN(wide), two);
    MR_LAUNCH(c, move, MR_IN(points), MR_WHOLE(ints), points[0]);
    MR_LAUNCH(c, reduce, MR_GROUP(4), MR_LOCAL(int, 4), d, c.this_run);

    MR_LAUNCH(c, scale, d, d);                         // expect: kernel-argument-count
    MR_LAUNCH(c, scale, d, d, 2.0);                    // expect: kernel-argument-type(2.0)
    MR_LAUNCH(c, scale, d, d, 2);                      // expect: kernel-argument-type(2)
    MR_LAUNCH(c, scale, n, d, d);                      // expect: kernel-argument-type(n) kernel-argument-type(d)
    MR_LAUNCH(c, scale, MR_IN(wide), d, 2.0f);         // expect: kernel-argument-type(MR_IN(wide))
    MR_LAUNCH(c, scale, MR_IN(ints), d, 2.0f);         // expect: kernel-argument-type
    MR_LAUNCH(c, move, MR_IN(pairs), d, pairs[0]);     // expect: kernel-argument-type kernel-argument-type
    MR_LAUNCH(c, reduce, d, MR_LOCAL(int, 4), raw);    // expect: kernel-argument-type kernel-argument-type kernel-argument-type
    MR_LAUNCH(c, reduce, MR_LOCAL(short, 4), d, n);    // expect: kernel-argument-type
    MR_LAUNCH(c, reduce, MR_LOCAL(int, 4), MR_WHOLE(ints), n); // expect: kernel-writes-input
  }
  MR_FOR_CHUNKS(c, n, dev) {
    MR_LAUNCH(c, scale, MR_OUT(a), MR_OUT(b), 2.0f);   // expect: kernel-role(MR_OUT(a))
    MR_LAUNCH(c, move, d, MR_SUM(ints), points[0]);    // expect: kernel-role
  }
}

void strides(mr_device *dev, cl_kernel columns, int n, MR_ARRAY_F(n, 3) float *a,
             MR_ARRAY_C(n, 3) float *dense, MR_ARRAY_F(n, n) float *square) {
  MR_FOR_CHUNKS(c, n, dev) {
    int rows = (int)c.this_run;
    MR_LAUNCH(c, columns, MR_OUT(a), rows, (int)c.per_run);
    MR_LAUNCH(c, columns, MR_OUT(dense), rows, rows);
    MR_LAUNCH(c, columns, MR_OUT(square), rows, n);
    MR_LAUNCH(c, columns, MR_OUT(a), rows, rows);            // expect: wrong-stride
    MR_LAUNCH(c, columns, MR_OUT(a), rows, (int)c.this_run); // expect: wrong-stride(c.this_run)
    MR_LAUNCH(c, columns, MR_OUT(a), rows, n);               // expect: wrong-stride(n)
  }
}
