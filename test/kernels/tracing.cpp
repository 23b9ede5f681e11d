// No launch here has arguments, so each one that is traced has too few.
// RUN: %verify %s --kernels %S/Inputs/kernels.cl
#include <memrewrite.h>

struct Solver {
  explicit Solver(cl_program p) : first(clCreateKernel(p, "scale", nullptr)) {}
  void prepare(mr_device *dev) { second = mr_kernel(dev, "", "move", ""); }
  void run(mr_device *dev) {
    MR_LAUNCH(dev, first, MR_GLOBAL(1));  // expect: kernel-argument-count
    MR_LAUNCH(dev, second, MR_GLOBAL(1)); // expect: kernel-argument-count
  }
  cl_kernel first, second = nullptr;
};

cl_kernel build(const char *name);

void trace(mr_device *dev, cl_kernel given, cl_kernel helper, cl_kernel *all) {
  const char *const name = "reduce";
  cl_kernel k = mr_kernel_file(dev, "kernels.cl", name, ""), copy = k;
  cl_kernel scale = build("anything");
  cl_kernel move = mr_kernel(dev, "", "absent", "");
  cl_kernel reused = mr_kernel(dev, "", "scale", "");
  reused = mr_kernel(dev, "", "move", "");
  MR_LAUNCH(dev, copy, MR_GLOBAL(1));   // expect: kernel-argument-count
  MR_LAUNCH(dev, scale, MR_GLOBAL(1));  // expect: kernel-argument-count
  MR_LAUNCH(dev, mr_kernel(dev, "", "scale", ""), MR_GLOBAL(1)); // expect: kernel-argument-count
  MR_LAUNCH(dev, move, MR_GLOBAL(1));   // expect: kernel-unchecked(move)
  MR_LAUNCH(dev, reused, MR_GLOBAL(1)); // expect: kernel-unchecked
  MR_LAUNCH(dev, given, MR_GLOBAL(1));  // expect: kernel-unchecked
  MR_LAUNCH(dev, helper, MR_GLOBAL(1)); // expect: kernel-unchecked
  MR_LAUNCH(dev, all[0], MR_GLOBAL(1)); // expect: kernel-unchecked
}
