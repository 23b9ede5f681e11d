// An argument keeps its folds, whatever the length of the pack.
// RUN: memrewrite %s --lang=c -o %t.cpp -- -std=c++17 && FileCheck %s < %t.cpp
// RUN: %{cxx} -std=c++17 %{warnings} %t.cpp %{c-flags} -o %t && %t
// RUN: not memrewrite %s --lang=c --check -- -std=c++17 -DREFUSED 2>&1 | FileCheck %s --check-prefix=REFUSED
#include <memrewrite.h>

static void put(int *out, int value) { *out = value; }

template <class... Values> static int last(mr_device *dev, Values... values) {
  MR_ARRAY() int out[8] = {};
  // CHECK: (values + ...)
  // CHECK: (1 * ... * (values / values))
  MR_FOR_CHUNKS(c, (values + ...), dev, MR_PER_RUN((1 * ... * (values / values)))) {
    // CHECK: 2 * (values * ...)
    MR_LAUNCH(c, put, MR_OUT(out), 2 * (values * ...));
  }
  return out[(values + ...) - 1];
}

#ifdef REFUSED
template <int N> struct Row {
  MR_ARRAY(N) float p[N];
};
// REFUSED: error: {{.*}}an extent is spelled '(2)' in one and '(3)' in another
template <class T> void zero(T &row) { MR_ZERO(row.p); }
template void zero(Row<2> &);
template void zero(Row<3> &);
#endif

int main() {
  mr_device *dev = mr_open(nullptr);
  bool wrong = last(dev, 4) != 8 || last(dev, 2, 3) != 12;
  mr_close(dev);
  return wrong;
}
