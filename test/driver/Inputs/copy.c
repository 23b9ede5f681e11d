#include <memrewrite.h>
#include <stdio.h>
#include <string.h>

static void copy(mr_device *dev, size_t n, MR_ARRAY(n, 2) const int *from,
                 MR_ARRAY(n, 2) int *to) {
  MR_FOR_CHUNKS(c, n, dev, MR_PER_RUN(2)) {
    MR_COPY(MR_OUT(to), MR_IN(from));
  }
}

int main(void) {
  int from[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, to[10] = {0};
  mr_device *dev = mr_open(NULL);
  copy(dev, 5, from, to);
  printf("%d chunks\n", (int)mr_get_stats(dev).chunks);
  mr_close(dev);
  return memcmp(from, to, sizeof to) != 0;
}
