// A statement among a macro's arguments is refused, even in a lambda or a
// statement expression. Outside macros, both may hold one.
// RUN: %verify %s
#include <memrewrite.h>

#define CALL(action) action()

void nested(mr_device *dev, cl_kernel k, mr_buffer d, MR_ARRAY(8) float *a) {
  MR_SYNC([&] { MR_ZERO(d); return dev; }());            // expect: in-macro(MR_ZERO(d))
  MR_SYNC([&] { MR_FOR_CHUNKS(c, 8, dev) {} return dev; }()); // expect: in-macro
  MR_MAP(float, p, ({ MR_ZERO(d); d; }), read) {}        // expect: in-macro(MR_ZERO(d))
  CALL([&] { MR_ZERO(d); });                             // expect: in-macro(MR_ZERO(d))
  MR_FOR_CHUNKS(c, ({ MR_ZERO(d); 8; }), dev) {          // expect: in-macro(MR_ZERO(d))
    MR_LAUNCH(c, k, MR_IN(a), ({ MR_ZERO(d); 8; }));     // expect: in-macro(MR_ZERO(d))
    MR_LAUNCH(c, k, [&] { return MR_IN(a); }());
  }
  [&] { MR_ZERO(d); }();
  (void)({ MR_ZERO(d); 8; });
}
