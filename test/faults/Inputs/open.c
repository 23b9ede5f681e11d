// usage: open [KERNEL_FILE]
// Opens the default device, and loads the file's kernel `idle`.
#include <memrewrite.h>

int main(int argc, char **argv) {
  mr_device *dev = mr_open(NULL);
  if (argc > 1)
    mr_kernel_file(dev, argv[1], "idle", NULL);
  mr_close(dev);
  return 0;
}
