// A role can be read in any way, but not given another buffer.
// RUN: %verify %s -- -std=c++20
#include <memrewrite.h>

#include <concepts>
#include <utility>

void byValue(cl_mem), byAddress(cl_mem *), byConstant(const cl_mem &);
void clear(cl_mem &buffer) { buffer = nullptr; }
template <class T> void forwarded(T &&buffer) { byValue(std::forward<T>(buffer)); }

void roles(mr_device *dev, cl_mem own, MR_ARRAY(4) int *a, MR_ARRAY(4) int *b) {
  MR_FOR_CHUNKS(c, 4, dev) {
    MR_INOUT(a) = own;                      // expect: role-assigned(MR_INOUT(a))
    (own ? own : MR_INOUT(a)) = nullptr;    // expect: role-assigned
    std::swap(MR_SCRATCH(b), MR_INOUT(a));  // expect: role-assigned(MR_SCRATCH(b)) role-assigned(MR_INOUT(a))
    own = std::exchange(MR_INOUT(a), own);  // expect: role-assigned
    std::ranges::swap(own, MR_INOUT(a));    // expect: role-assigned
    clear(MR_INOUT(a));                     // expect: role-assigned
    cl_mem &written = MR_INOUT(a);          // expect: role-assigned
    std::swap(written, own);

    own = MR_INOUT(a);
    byValue(std::exchange(own, MR_INOUT(a)));
    byAddress(&MR_INOUT(a));
    byConstant(MR_INOUT(a));
    forwarded(MR_INOUT(a));
    auto &&read = MR_INOUT(a);
    byValue(read);
    cl_mem from = MR_INOUT(a), to = MR_SCRATCH(b);
    std::swap(from, to);
  }
}
