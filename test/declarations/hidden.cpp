// An extent's names keep their meaning where a derived class hides them.
// RUN: memrewrite %s --lang=c -o %t.cpp && FileCheck %s < %t.cpp
// RUN: %{cxx} %{warnings} %t.cpp %{c-flags} -o %t && %t
// RUN: not memrewrite %s --lang=c --check -- -DREFUSED 2>&1 | FileCheck %s --check-prefix=REFUSED --implicit-check-not=error:
#include <memrewrite.h>

#include <algorithm>

#define OWN_COUNT this->n

static float data[4];

/// How many elements a statement zeroes.
#define ZEROED_AFTER(action)                                                   \
  (std::fill(data, data + 4, 1.F), action, std::count(data, data + 4, 0.F))

struct Base {
  virtual ~Base() = default;
  int n = 2;
  int plain() const { return 3; }
  virtual int overridden() const { return 1; }
  MR_ARRAY(this->n) float *a = data;
  MR_ARRAY(OWN_COUNT) float *b = data;
  MR_ARRAY(this->plain()) float *c = data;
  MR_ARRAY(overridden()) float *d = data;
  MR_ARRAY((*this).n) float *e = data;
};

struct Other {
  int m = 1;
  MR_ARRAY(m) float *f = data;
};

struct Third {
  int m = 3;
};

struct Derived : Base, Third, Other {
  int n = 1;
  int plain() const { return 1; }
  int overridden() const override { return 4; }
  // CHECK: {static_cast<size_t>(this->Base::n)}
  void zeroB() { MR_ZERO(b); }
  // CHECK: {static_cast<size_t>(this->Other::m)}
  void zeroF() { MR_ZERO(f); }
};

// CHECK: {static_cast<size_t>((&x)->Base::n)}
static void zeroA(Derived &x) { MR_ZERO(x.a); }
// CHECK: {static_cast<size_t>((&x)->Base::plain())}
static void zeroC(Derived &x) { MR_ZERO(x.c); }
// CHECK: {static_cast<size_t>(x.overridden())}
static void zeroD(Derived &x) { MR_ZERO(x.d); }

namespace first {
struct Named {
  int n = 2;
  MR_ARRAY(n) float *a = data;
};
} // namespace first
namespace second {
struct Named : first::Named {
  int n = 1;
};
} // namespace second
// CHECK: {static_cast<size_t>(x.::first::Named::n)}
static void zeroNamesake(second::Named x) { MR_ZERO(x.a); }

#ifdef REFUSED
// REFUSED: error: {{.*}}'this' is of a derived class here
void zeroE(Derived &x) { MR_ZERO(x.e); }

template <class T> struct Holder {
  int n;
  MR_ARRAY(n) T *a;
};
template <class T> struct Hiding : Holder<T> {
  int n;
  // REFUSED: error: {{.*}}'n' is hidden by another declaration
  void zero() { MR_ZERO(this->a); }
};
template struct Hiding<float>;

int length(long);
MR_ARRAY(length(1)) float *global;
int length(int);
// REFUSED: error: {{.*}}'length' has gained an overload
void zeroGlobal() { MR_ZERO(global); }
#endif

int main() {
  Derived x;
  return ZEROED_AFTER(zeroA(x)) != 2 || ZEROED_AFTER(x.zeroB()) != 2 ||
         ZEROED_AFTER(zeroC(x)) != 3 || ZEROED_AFTER(zeroD(x)) != 4 ||
         ZEROED_AFTER(x.zeroF()) != 1 || ZEROED_AFTER(zeroNamesake({})) != 2;
}
