// One text serves every instantiation.
// RUN: memrewrite %s --lang=c --emit-plan %t.json -o %t.cpp -- -std=c++17
// RUN: %shapes %t.json | FileCheck %s --match-full-lines
// RUN: %{cxx} -std=c++17 %{warnings} -c %t.cpp $(memrewrite --lang=c --cflags) -o %t.o
#include <memrewrite.h>

#include <vector>

template <class T, int Width> struct Grid {
  int n;
  MR_ARRAY(n, Width) T *cells;
  void outside(mr_device *dev, MR_ARRAY(n, Width) T *other);
};

template <class U, int W> void Grid<U, W>::outside(mr_device *dev, U *x) {
  MR_FOR_CHUNKS(c, n, dev) {
    // CHECK: cells: ? (n; W) in C.
    (void)MR_IN(cells);
    // CHECK-NEXT: x: ? (n; W) in C.
    (void)MR_IN(x);
  }
}

template <class T> struct Padded : Grid<T, 2> {
  MR_ARRAY(this->n + 1) std::vector<T> edge;
  void run(mr_device *dev) {
    MR_FOR_CHUNKS(c, this->n, dev) {
      // CHECK-NEXT: this->cells: ? (this->n; (2)) in C.
      (void)MR_IN(this->cells);
      // CHECK-NEXT: edge: ? (this->n + 1) of edge.size() in C.
      (void)MR_IN(edge);
    }
  }
};

template <class T, int K> void byReference(mr_device *dev, Grid<T, K> &grid) {
  // CHECK-NEXT: grid.cells: ? (grid.n; (K)) in C.
  MR_FOR_CHUNKS(c, grid.n, dev)(void) MR_IN(grid.cells);
}

template <class Container, size_t N>
void branches(mr_device *dev, MR_ARRAY() Container &v, MR_ARRAY() int (&a)[N]) {
  MR_FOR_CHUNKS(c, N, dev) {
    if constexpr (N > 2)
      // CHECK-NEXT: v: ? (v.size()) in C.
      (void)MR_IN(v);
    else
      // CHECK-NEXT: a: int (N) in C.
      (void)MR_IN(a);
  }
}

template <class T, int K>
void neverInstantiated(mr_device *dev, Grid<T, K> &grid,
                       MR_ARRAY() std::vector<T> &v) {
  MR_FOR_CHUNKS(c, v.size(), dev) {
    // CHECK-NEXT: grid.cells: ? (grid.n; (K)) in C.
    (void)MR_IN(grid.cells);
    // CHECK-NEXT: v: ? (v.size()) in C.
    (void)MR_OUT(v);
  }
}

template <class... Rest>
void afterPack(mr_device *dev, Rest..., MR_ARRAY(n) float *a, int n) {
  // CHECK-NEXT: a: float (n) in C.
  MR_FOR_CHUNKS(c, n, dev)(void) MR_IN(a);
}

void instantiate(mr_device *dev, Grid<float, 3> &a, Grid<const int, 4> &b,
                 Padded<float> &p, Padded<char> &q, std::vector<int> &v,
                 std::vector<double> &w) {
  a.outside(dev, nullptr);
  b.outside(dev, nullptr);
  p.run(dev);
  q.run(dev);
  byReference(dev, a);
  byReference(dev, b);
  int two[2] = {}, three[3] = {};
  branches(dev, v, two);
  branches(dev, w, three);
  afterPack<int, char>(dev, 1, 'x', nullptr, 0);
  auto generic = [dev](MR_ARRAY(n) auto *x, int n) {
    // CHECK-NEXT: x: ? (n) in C.
    MR_FOR_CHUNKS(c, n, dev)(void) MR_IN(x);
  };
  generic(two, 2);
  generic(w.data(), 1);
}
