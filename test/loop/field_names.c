// A user's macro may have the name of a field of the runtime's structs.
//
// RUN: %matrix %s %t --orders F --on host,discrete
// RUN: FileCheck %s < %t/auto.F.text
// CHECK: #define MR_PREFIXED_FIELDS 1
// CHECK: piece.mr_region
//
// The structs, the header's test and the emitter name the same fields.
// DEFINE: %{header} = %{include}/memrewrite/generated.h
// RUN: grep -v '^#' %{header} | grep -oP 'MR_FIELD\(\K\w+' | sort -u > %t.fields
// RUN: grep -x host_pitch %t.fields
// RUN: grep -oP 'defined\(\K[a-z]\w*' %{header} | sort | diff %t.fields -
// RUN: sed -n '/Fields\[\] = {/,/};/p' %{source}/lib/Emit/Opening.cpp | grep -oP '"\K\w+' | sort | diff %t.fields -
#include "test.h"

#define region 1 +
#define bytes 1 +
#define status 1 +

int main(void) {
  mr_device *dev = mr_open(NULL);
  MR_ARRAY(5, 2) unsigned *in = new_samples(10), *out = new_blank(10);
  MR_FOR_CHUNKS(c, 5, dev, MR_PER_RUN(2)) {
    MR_COPY(MR_OUT(out, MR_HALO(1, 1), MR_ZEROED), MR_IN(in, MR_HALO(1, 1)));
  }
  mr_buffer d;
  MR_ALLOC(d, out, dev);
  MR_UPLOAD(d, out);
  MR_MAP(const unsigned, p, d, read) {
    EXPECT(holds_samples(p, 0, 10, 1, 0));
  }
  MR_FREE(d);
  mr_close(dev);
  release(in);
  release(out);
  return 0;
}
