// Kernels that memrewrite-cl compiled ahead of time, from two sources.
//
// RUN: %matrix %s %t --kinds auto --on pocl,oclgrind,rusticl
#include "test.h"
#include <unistd.h>

static void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static unsigned result_of(mr_device *dev, cl_kernel kernel) {
  MR_ARRAY() unsigned out[1] = {0};
  MR_FOR_CHUNKS(c, 1, dev) {
    MR_LAUNCH(c, kernel, MR_OUT(out));
  }
  return out[0];
}

int main(void) {
  char folder[] = "/tmp/memrewrite-binaries-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder) != 0)
    return 1;
  write_file("a.cl", "kernel void a(global uint *out) { *out = N; }\n");
  write_file("b.cl", "kernel void b(global uint *out) { *out = N + 1; }\n");
  EXPECT_EQ(
      system("\"$TEST_MEMREWRITE_CL\" compile a.cl b.cl -o k.bin -- -DN=40"),
      0);

  mr_device *dev = mr_open(NULL);
  EXPECT_EQ(result_of(dev, mr_kernel_file(dev, "k.bin", "a", NULL)), 40);
  EXPECT_EQ(result_of(dev, mr_kernel_file(dev, "k.bin", "b", NULL)), 41);
  EXPECT_EQ(result_of(dev, mr_kernel_file(dev, "b.cl", "b", "-DN=6")), 7);
  mr_close(dev);
  return remove("a.cl") || remove("b.cl") || remove("k.bin") || rmdir(folder);
}
