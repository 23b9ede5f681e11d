// A name in an extent means what it means at the declaration.
// RUN: memrewrite %s --lang=c --emit-plan %t.json -o %t.c -- -std=c11
// RUN: %shapes %t.json | FileCheck %s --match-full-lines
// RUN: %{cc} %{warnings} -c %t.c $(memrewrite --lang=c --cflags) -o %t.o
#include <memrewrite.h>

int cols = 1;
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void swapped(mr_device *, MR_ARRAY(rows, MAX(cols, 2)) int *, int rows, int cols);
void swapped(mr_device *dev, int *a, int cols, int rows) {
  // CHECK: a: int (cols; ((rows) > (2) ? (rows) : (2))) in C.
  MR_FOR_CHUNKS(c, cols, dev)(void) MR_IN(a);
}

struct size {
  int rows, cols;
};
#define PITCH (cols + 1)
struct image {
  MR_ARRAY(rows, cols) MR_WITHIN(rows, PITCH) int *pixels;
  int rows, cols;
  struct size small, *large;
  union {
    MR_ARRAY(small.rows, large->cols, cols ? rows : 1) int *thumbnail;
    void *raw;
  };
};

void members(mr_device *dev, struct image *p, struct image all[], int i) {
  int rows = 1;
  MR_FOR_CHUNKS(c, rows, dev) {
    // CHECK-NEXT: p->pixels: int (p->rows; p->cols) within (p->rows; (p->cols + 1)) in C.
    (void)MR_IN(p->pixels);
    (void)MR_IN((*p).pixels);
    // CHECK-NEXT: all[i + 1].thumbnail: int (all[i + 1].small.rows; all[i + 1].large->cols; all[i + 1].cols ? all[i + 1].rows : 1) in C.
    (void)MR_IN(all[i + 1].thumbnail);
  }
}

#define WIDTH 3
#define SHAPE cols, 5
#define ELEMENT float
extern MR_ARRAY(cols, WIDTH) ELEMENT *early;
extern MR_ARRAY(SHAPE) ELEMENT *both;
#undef WIDTH
#undef ELEMENT
#define WIDTH 7
#define ELEMENT char
extern MR_ARRAY(cols, WIDTH, (size_t)sizeof(struct size) / 4) float *late;
float *early;

void macros(mr_device *dev) {
  MR_FOR_CHUNKS(c, cols, dev) {
    int cols = 9; // too late to matter
    // CHECK-NEXT: early: float (cols; 3) in C.
    (void)MR_IN(early)[cols];
    // CHECK-NEXT: both: ? (cols; 5) in C.
    (void)MR_IN(both);
    // CHECK-NEXT: late: float (cols; WIDTH; (size_t)sizeof(struct size) / 4) in C.
    (void)MR_IN(late);
  }
}
