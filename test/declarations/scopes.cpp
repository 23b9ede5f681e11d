// Hidden names are qualified, and members are read from the object in use.
// RUN: memrewrite %s --lang=c --emit-plan %t.json -o %t.cpp -- -std=c++17
// RUN: %shapes %t.json | FileCheck %s --match-full-lines
// RUN: %{cxx} -std=c++17 %{warnings} -c %t.cpp $(memrewrite --lang=c --cflags) -o %t.o
#include <memrewrite.h>

#include <array>
#include <memory>
#include <vector>

namespace model {
inline namespace v2 {
int cells = 4;
} // namespace v2
enum { Species = 3 };
using real = double;
MR_ARRAY(cells, Species) real *state;
} // namespace model

void namespaces(mr_device *dev, int cells) {
  // CHECK: model::state: ? (::model::cells; ::model::Species) in C.
  MR_FOR_CHUNKS(c, cells, dev)(void) MR_IN(model::state);
  using namespace model;
  // CHECK-NEXT: state: real (::model::cells; Species) in C.
  MR_FOR_CHUNKS(c, cells, dev)(void) MR_IN(state);
}

class Base {
public:
  size_t width() const { return 2; }
  static constexpr int Depth = 5;
  MR_ARRAY(n, width(), Depth) std::vector<float> a;
  MR_ARRAY(this->width()) int *b;

protected:
  size_t n;
  friend void befriended(mr_device *, const std::unique_ptr<Base> &);
};

struct Derived : Base {
  size_t n;
  void run(mr_device *dev, int Depth);
  void scale(mr_device *, MR_ARRAY(n, k) float *x, int k);
};

void Derived::run(mr_device *dev, int Depth) {
  // CHECK-NEXT: a: float (this->Base::n; width(); this->Depth) of a.size() in C.
  MR_FOR_CHUNKS(c, Depth, dev)(void) MR_IN(a);
}

void Derived::scale(mr_device *dev, float *y, int n) {
  // CHECK-NEXT: y: float (this->n; n) in C.
  MR_FOR_CHUNKS(c, n, dev)(void) MR_IN(y);
}

void befriended(mr_device *dev, const std::unique_ptr<Base> &p) {
  MR_FOR_CHUNKS(c, 1, dev) {
    // CHECK-NEXT: p->a: float (p->n; p->width(); p->Depth) of p->a.size() in C.
    (void)MR_IN(p->a);
    // CHECK-NEXT: p->b: int ((&*p)->width()) in C.
    (void)MR_IN(p->b);
  }
}

struct View {
  double *data() const;
};

void containers(mr_device *dev, MR_ARRAY() const std::array<int, 4> &fixed,
                MR_ARRAY(fixed.size() / 2, std::size(fixed)) View view,
                MR_ARRAY() float (&plain)[2][3], std::vector<Derived> &all,
                size_t n) {
  constexpr int K = 2;
  MR_ARRAY(n, K, static_cast<int>(std::tuple_size<std::array<int, 2>>::value))
  auto *deduced = view.data();
  MR_FOR_CHUNKS(c, 1, dev) {
    // CHECK-NEXT: fixed: int (fixed.size()) in C.
    (void)MR_IN(fixed);
    // CHECK-NEXT: view: ? (fixed.size() / 2; std::size(fixed)) in C.
    (void)MR_OUT(view);
    // CHECK-NEXT: plain: float (2; 3) in C.
    (void)MR_IN(plain);
    // CHECK-NEXT: all[n].b: int ((&all[n])->width()) in C.
    (void)MR_IN(all[n].b);
  }
  [=] {
    // CHECK-NEXT: deduced: ? (n; K; static_cast<int>(std::tuple_size<std::array<int, 2>>::value)) in C.
    MR_FOR_CHUNKS(c, 1, dev)[&] { (void)MR_IN(deduced); }();
  }();
}
