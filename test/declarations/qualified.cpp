// Extents with qualified names, and statements in unusual scopes.
// RUN: memrewrite %s --lang=c -o %t.cpp && FileCheck %s < %t.cpp
// RUN: %{cxx} %{warnings} %t.cpp %{c-flags} -o %t && %t
#include <memrewrite.h>

#include <algorithm>

static float data[4];

/// How many elements a statement zeroes.
#define ZEROED_AFTER(action)                                                   \
  (std::fill(data, data + 4, 1.F), action, std::count(data, data + 4, 0.F))

struct Plain {
  static const int fixed = 1;
  int n;
  MR_ARRAY(Plain::n + Plain::fixed) float *a = data;
  // CHECK: {static_cast<size_t>(other.Plain::n + Plain::fixed)}
  void zeroOther(Plain other) { MR_ZERO(other.a); }
};

template <class T> struct Sized {
  int n = 2;
};
template <class T> struct Grid : Sized<T> {
  using Base = Sized<T>;
  MR_ARRAY(Sized<T>::n) T *a = data;
  MR_ARRAY(Base::n + 1) T *b = data;
  // CHECK: {static_cast<size_t>(Sized<T>::n)}
  void zeroOwn() { MR_ZERO(a); }
};

// CHECK: {static_cast<size_t>(grid->Sized<float>::n)}
static void zeroA(Grid<float> *grid) { MR_ZERO(grid->a); }
// CHECK: {static_cast<size_t>(grid.{{.*}}Base::n + 1)}
static void zeroB(Grid<float> grid) { MR_ZERO(grid.b); }

struct Initialised {
  int n = 3;
  MR_ARRAY(n) float *a = data;
  // CHECK: {static_cast<size_t>(n)}
  bool done = [this] {
    MR_ZERO(a);
    return true;
  }();
};

namespace {
struct Traits {
  static const int n = 2;
};
} // namespace
template <class T> struct Traited {
  MR_ARRAY(T::n) float *a = data;
};
static void zeroTraited() {
  auto traited = Traited<Traits>();
  // CHECK: {static_cast<size_t>(Traits::n)}
  MR_ZERO(traited.a);
}

static int length = 3;
MR_ARRAY(length) static float *global = data;
static void zeroPastUnion() {
  union {
    int length;
  };
  length = 1;
  // CHECK: {static_cast<size_t>(::length)}
  MR_ZERO(global);
  (void)length;
}

// CHECK: {static_cast<size_t>(length)}
static void zeroByDefault(int = [] {
  MR_ZERO(global);
  return 0;
}()) {}

int main() {
  Grid<float> grid;
  return ZEROED_AFTER(Plain{0}.zeroOther({2})) != 3 ||
         ZEROED_AFTER(grid.zeroOwn()) != 2 || ZEROED_AFTER(zeroA(&grid)) != 2 ||
         ZEROED_AFTER(zeroB(grid)) != 3 || ZEROED_AFTER(Initialised()) != 3 ||
         ZEROED_AFTER(zeroTraited()) != 2 ||
         ZEROED_AFTER(zeroPastUnion()) != 3 ||
         ZEROED_AFTER(zeroByDefault()) != 3;
}
