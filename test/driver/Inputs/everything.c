/* Each kind of record in a plan. plan-v1.json counts this file's bytes. */
#include <memrewrite.h>

void loop(mr_device *dev, cl_kernel kernel, size_t n, size_t ld, int width,
          MR_ARRAY_F(n, 3) MR_WITHIN(ld, 3) const double *in,
          MR_ARRAY(3, n) MR_MEMORY(svm) float *out, MR_ARRAY(n) int *work,
          MR_ARRAY(n) int *spare, MR_ARRAY(2) long *total) {
  MR_ARRAY() const short table[4] = {0};
  MR_FOR_CHUNKS(c, n - 1, dev, MR_FROM(1), MR_MULTIPLE_OF(4)) {
    MR_LAUNCH(c, kernel, MR_GROUP(4), MR_IN(in, MR_HALO(1, width)),
              MR_SVM(MR_OUT(out, MR_AXIS(1), MR_ORDER(F))), MR_WHOLE(table),
              MR_SUM(total, MR_ZEROED), MR_LOCAL(float, 8), MR_ROWS(in));
    MR_COPY(MR_SCRATCH(spare), MR_INOUT(work));
    if (MR_STRIDE(in, 1) == 0)
      MR_FAIL(c, "a \"quoted\" word");
  }
}

void statements(mr_device *dev, size_t n, MR_ARRAY(n) int *a, mr_buffer e) {
  mr_buffer d;
  MR_HOST_ALLOC(a, dev);
  MR_ZERO(a);
  MR_ALLOC(d, a, dev, MR_PER_RUN(8), MR_HOST_ACCESS(MR_ACCESS_READ));
  MR_ZERO(d);
  MR_UPLOAD(d, a, 2, 4);
  MR_COPY(e, d);
  MR_MIGRATE(d, host);
  MR_SYNC(dev);
  MR_MAP(int, p, d, read) {
    a[0] = p[0];
  }
  MR_DOWNLOAD(a, e, MR_AT(1));
  MR_FREE(d);
  MR_HOST_FREE(a, dev);
}
