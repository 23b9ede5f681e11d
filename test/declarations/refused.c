// RUN: %verify %s --lang=c
#include <memrewrite.h>

#include "Inputs/misspelt.h"
#include <stdlib.h>

struct opaque;
struct box {
  int rows;
  double scale;
};
int counter, global;
static int next(void) { return counter++; }
static int peek(void) { return counter; }

MR_ARRAY(3) int function(void);                     // expect: misplaced-annotation(MR_ARRAY(3))
MR_WITHIN(3) int *alone;                            // expect: misplaced-annotation
MR_ARRAY(3) int scalar;                             // expect: not-an-array(scalar)
MR_ARRAY(3) void *untyped;                          // expect: element-type
MR_ARRAY(3) struct opaque *incomplete;              // expect: element-type
MR_ARRAY(3) int *pointers[3];                       // expect: element-type
MR_ARRAY(1, 1, 1, 1, 1, 1, 1, 1) int *eight;
MR_ARRAY(1, 1, 1, 1, 1, 1, 1, 1, 1) int *nine;      // expect: rank
MR_ARRAY(6) int flattened[2][3];                    // expect: rank
typedef int triple[3];
MR_ARRAY(2) triple *vectors;                        // expect: rank
MR_ARRAY(2) int (*start)[3];
MR_ARRAY(3) MR_MEMORY(fast) int *kind;              // expect: unknown-word
extern MR_ARRAY(2, 3) int *twice;
MR_ARRAY(6) int *twice;                             // expect: repeated-annotation

void extents(int n, int *p, struct box b,
             MR_ARRAY() int open[][3]) {            // expect: shape-unknown
  MR_ARRAY(n = 3) int *a1;                          // expect: extent-side-effect(=)
  MR_ARRAY(2 * (n += 1)) int *a2;                   // expect: extent-side-effect(+=)
  MR_ARRAY(p[n--]) int *a3;                         // expect: extent-side-effect(--)
  MR_ARRAY(next()) int *a4;                         // expect: extent-side-effect(next())
  MR_ARRAY(rand() % 4) int *a5;                     // expect: extent-side-effect
  MR_ARRAY(peek(), sizeof(next()), abs(n), *p, (int)b.scale, n < 1.5) int *a6;
  MR_ARRAY(p) int *a7;                              // expect: extent-not-integer(p)
  MR_ARRAY(&n) int *address;                        // expect: extent-not-integer(&n)
  MR_ARRAY(n * b.scale) int *a8;                    // expect: extent-not-integer
  MR_ARRAY(size_t) int *a9;                         // expect: extent-not-integer
  MR_ARRAY(b.row) int *b1;                          // expect: extent-unknown-name(row)
  MR_ARRAY(later, other) int *b2, *b3;              // expect: extent-unknown-name(later) extent-unknown-name(other)
  MR_ARRAY(n, ) int *b4;                            // expect: extent-syntax
  MR_ARRAY(n +) int *b5;                            // expect: extent-syntax
  MR_ARRAY(n * sizeof *b6) int *b6;                 // expect: extent-counts-bytes
  MR_ARRAY(n * sizeof(int)) char *bytes;
  MR_ARRAY(n * sizeof(double) / sizeof(int)) int *words;
  int later;
}

#define TEN(x) x + x + x + x + x + x + x + x + x + x
MR_ARRAY(TEN(TEN(TEN(TEN(1))))) int *huge;          // expect: extent-limit

MR_ARRAY(global) int *shared;
void hidden(mr_buffer d, int n, MR_ARRAY(n) int *a, int global, struct misspelt *m) {
  MR_UPLOAD(d, shared);                             // expect: extent-unreachable(shared)
  for (int n = 0; n < 2; ++n)
    MR_UPLOAD(d, a);                                // expect: extent-unreachable
  MR_UPLOAD(d, a);
  MR_UPLOAD(d, m->cells);                           // expect: extent-unknown-name(m->cells)
#define n 3
  MR_UPLOAD(d, a);                                  // expect: extent-unreachable
}
