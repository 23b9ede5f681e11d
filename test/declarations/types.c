// What a C type contributes to an array's shape.
// RUN: memrewrite %s --lang=c --order=F --emit-plan %t.json -o %t.c
// RUN: %shapes %t.json | FileCheck %s --match-full-lines
// RUN: %{cc} %{warnings} %t.c %{c-flags} -o %t && %t
#include <memrewrite.h>

#define N 4
#define REAL double
enum { M = 3 };
typedef float matrix[N][M];
typedef const int fixed;
struct point {
  float x, y;
};
struct packet {
  int count;
  MR_ARRAY(count) short rest[1];
};

static void parameters(mr_device *dev, int n, int m, MR_ARRAY() double a[N][M],
                       MR_ARRAY() double vla[n][m], MR_ARRAY() matrix named,
                       MR_ARRAY(n, 2) double open[][M],
                       MR_ARRAY() float (*whole)[N][M],
                       MR_ARRAY(n, M) float (*rows)[M]) {
  MR_FOR_CHUNKS(c, n, dev) {
    // CHECK: a: double (N; M) in C.
    (void)MR_IN(a);
    // CHECK-NEXT: vla: double (n; sizeof vla[0] / sizeof vla[0][0]) in C.
    (void)MR_IN(vla);
    // CHECK-NEXT: named: ? (4; sizeof named[0] / sizeof named[0][0]) in C.
    (void)MR_IN(named);
    // CHECK-NEXT: open: double (n; 2) within (n; M) in C.
    (void)MR_IN(open);
    // CHECK-NEXT: whole: float (N; M) in C.
    (void)MR_IN(whole);
    (void)MR_IN(*whole);
    // CHECK-NEXT: rows: float (n; M) in C.
    (void)MR_IN(rows);
  }
}

int main(void) {
  mr_device *dev = mr_open(NULL);
  int n = N;
  MR_ARRAY() static REAL grid[N][M];
  MR_ARRAY_F() static REAL fortran[M][N];
  MR_ARRAY(2, 2) static REAL corner[N][M];
  MR_ARRAY(2, 2) static unsigned const char flat[N * M];
  MR_ARRAY() fixed listed[] = {1, 2, 3, 4};
  MR_ARRAY() struct point points[n];
  MR_ARRAY() struct { char tag; } unnamed[N] = {{0}};
  union {
    struct packet packet;
    short room[16];
  } frame = {{N, {0}}};
  for (int i = 0; i < n; ++i)
    points[i].x = points[i].y = 0;
  n = 100;

  MR_FOR_CHUNKS(c, 2, dev) {
    // CHECK-NEXT: grid: REAL (N; M) in C.
    (void)MR_IN(grid);
    // CHECK-NEXT: fortran: REAL (N; M) in F.
    (void)MR_IN(fortran);
    // CHECK-NEXT: corner: REAL (2; 2) within (N; M) of sizeof corner / (sizeof corner[0][0]) in C.
    (void)MR_IN(corner);
    // CHECK-NEXT: flat: ? (2; 2) of sizeof flat / sizeof flat[0] in F.
    (void)MR_IN(flat);
    // CHECK-NEXT: listed: ? (sizeof listed / sizeof listed[0]) in F.
    (void)MR_IN(listed);
    // CHECK-NEXT: points: struct point (sizeof points / sizeof points[0]) in F.
    (void)MR_IN(points);
    // CHECK-NEXT: unnamed: ? (N) in F.
    (void)MR_IN(unnamed);
    // CHECK-NEXT: frame.packet.rest: short (frame.packet.count) in F.
    (void)MR_IN(frame.packet.rest);
  }
  static matrix named;
  parameters(dev, N, M, grid, grid, named, grid, &named, named);
  mr_close(dev);
  return 0;
}
