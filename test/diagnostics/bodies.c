// RUN: %verify %s --lang=c
// RUN: %verify %s --lang=opencl
// RUN: %verify %s --lang=c -- -x c++
#include <memrewrite.h>

#include <stdio.h>
#include <string.h>

struct part {
  int n;
  MR_ARRAY(n) float *a;
};
static void clear(float *p) { p[0] = 0; }
static float look(float *p) { return p[0]; }

void host(mr_device *dev, int n, MR_ARRAY(n) float *in, MR_ARRAY(n) float *out,
          MR_ARRAY(n) float *spare, struct part *p, struct part *q, mr_buffer d) {
  MR_ARRAY() int total[2] = {0};
  MR_FOR_CHUNKS(c, n, dev) {
    (void)MR_IN(in), (void)MR_OUT(out), (void)MR_SCRATCH(spare);
    (void)MR_SUM(total), (void)MR_OUT(p->a);
    printf("%f %zu %d", in[0] + look(in), sizeof total, out != NULL && p->n);
    spare[0] = q->a[0];
    MR_UPLOAD(d, in);
    in[0] = 1;                       // expect: host-access(in)
    *(in + 1) += 1;                  // expect: host-access
    clear(in);                       // expect: host-access
    memset(&in[1], 0, 4);            // expect: host-access
    float *alias = in + c.offset;    // expect: host-access
    alias[0] = 0;
    MR_DOWNLOAD(in, d);              // expect: host-access
    MR_UPLOAD(d, out);               // expect: host-access
    look(out);                       // expect: host-access
    printf("%d", total[0]);          // expect: host-access
    printf("%f", (*p).a[0]);         // expect: host-access((*p).a)
  }
  out[0] = in[0] = 0;
}

void before(mr_device *dev, int n, struct part *parts, MR_ARRAY(n) float *a) {
  int i, k = 0;
  MR_FOR_CHUNKS(c, n, dev) {
    MR_ARRAY(n) float *inner = a;
    (void)MR_IN(inner);                             // expect: depends-on-body(inner)
    for (i = 0; i < 2; ++i)
      (void)MR_IN(parts[i].a);                      // expect: depends-on-body(i)
    (void)MR_IN(parts[k].a);
    (void)MR_IN(a, MR_HALO(MR_ROWS(parts[k].a), 0)); // expect: depends-on-body
#define WIDE 2
    (void)MR_IN(a, MR_HALO(WIDE, 0));               // expect: depends-on-body(WIDE)
  }
}

int jumps(mr_device *dev, int n, mr_buffer d) {
  MR_FOR_CHUNKS(c, n, dev) {
  again:
    switch (n--) {
    case 1:
      goto again;
    case 2:
      continue;
    default:
      goto done;                     // expect: jump(goto done)
    }
    MR_MAP(int, p, d, read) {
      if (*p)
        break;
      goto again;                    // expect: jump
      return 1;                      // expect: jump(return 1)
    }
  }
done:
  return 0;
}
