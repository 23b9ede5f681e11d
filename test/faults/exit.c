// Without a handler an error ends the program, but only once nothing is in
// flight: exit runs destructors that free the arrays.
//
// RUN: memrewrite %s -o %t.c -- -I%{source}/test/layer
// RUN: %{cc} %t.c -I%{source}/test/layer %{opencl-flags} -L%{build}/lib -Wl,-rpath,%{build}/lib -lmemrewrite-test-layer -o %t
// DEFINE: %{run} = %{layered} MEMREWRITE_LAYER=discrete bash -c '"$@" 2>&1; echo "status $?"' -- %t
// RUN: %{run} body | FileCheck %s --match-full-lines --check-prefixes=CHECK,body
// RUN: %{run} statement | FileCheck %s --match-full-lines --check-prefixes=CHECK,statement
// RUN: %{run} function | FileCheck %s --match-full-lines --check-prefixes=CHECK,function
#include "control.h"
#include <memrewrite.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report_pending(void) {
  fprintf(stderr, "%zu in flight\n", mr_layer_count().pending);
}

int main(int argc, char **argv) {
  MR_ARRAY() static int data[64];
  mr_buffer never_allocated = {0};
  mr_device *dev = mr_open("0");
  atexit(report_pending);
  MR_FOR_CHUNKS(c, 64, dev, MR_PER_RUN(8)) {
    (void)MR_INOUT(data);
    if (c.offset < 16)
      continue;
    report_pending();
    // CHECK: {{[1-9][0-9]*}} in flight
    if (strcmp(argv[argc - 1], "body") == 0)
      MR_FAIL(c, "no good");
    // body-NEXT: memrewrite: {{.*}}exit.c:[[#@LINE-1]]: no good
    if (strcmp(argv[argc - 1], "statement") == 0)
      MR_ZERO(never_allocated);
    // statement-NEXT: memrewrite: {{.*}}exit.c:[[#@LINE-1]]: never_allocated: {{.*}}
    mr_device_name(99);
    // function-NEXT: memrewrite: mr_device_name: there is no device 99{{.*}}
  }
  // CHECK-NEXT: 0 in flight
  // CHECK-NEXT: status 1
  return 0;
}
