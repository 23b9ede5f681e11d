// Opening, selecting and wrapping OpenCL devices, and building kernels.
//
// RUN: %matrix %s %t --kinds auto-1.1
#include "capture.h"
#include "errors.h"
#include <ctype.h>

static const char *text_of(mr_device *dev, cl_device_info what) {
  static char text[8192];
  EXPECT_EQ(clGetDeviceInfo(mr_device_id(dev), what, sizeof text, text, NULL),
            CL_SUCCESS);
  return text;
}

static cl_device_id selected(const char *selector) {
  mr_device *dev = mr_open(selector);
  cl_device_id id = mr_device_id(dev);
  mr_close(dev);
  return id;
}

// The first listed device with one of those types, or NULL.
static cl_device_id first_of_type(cl_device_type wanted) {
  FOR(index, mr_device_count()) {
    char selector[24];
    snprintf(selector, sizeof selector, "%zu", index);
    cl_device_id id = selected(selector);
    cl_device_type type = 0;
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & wanted)
      return id;
  }
  return NULL;
}

static void selectors(void) {
  mr_device *first = mr_open("0");
  EXPECT_CONTAINS(mr_device_name(0), text_of(first, CL_DEVICE_NAME));
  const cl_device_info texts[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR};
  FOR(k, 2) {
    char part[6] = {0};
    memcpy(part, text_of(first, texts[k]) + 1, 5);
    FOR(i, 5) {
      part[i] = (char)(part[i] ^ (isalpha(part[i]) ? 0x20 : 0));
    }
    EXPECT(selected(part) == mr_device_id(first));
  }
  mr_close(first);

  cl_device_id cpu = first_of_type(CL_DEVICE_TYPE_CPU);
  cl_device_id gpu = first_of_type(CL_DEVICE_TYPE_GPU);
  EXPECT(!cpu || selected("cpu") == cpu);
  EXPECT(!gpu || selected("gpu") == gpu);

  char last[24];
  snprintf(last, sizeof last, "%zu", mr_device_count() - 1);
  setenv("MEMREWRITE_DEVICE", last, 1);
  EXPECT(selected(NULL) == selected(last));
  unsetenv("MEMREWRITE_DEVICE");
  EXPECT(selected(NULL) == (gpu ? gpu : selected("0")));

  RECORD_ERRORS(NULL);
  mr_clear_error(NULL);
  EXPECT(mr_open("abacus") == NULL);
  EXPECT_CONTAINS(errors.message, mr_device_name(0));
  EXPECT_FUNCTION_ERROR("abacus");
  EXPECT_CONTAINS(mr_error(NULL), "abacus");
  EXPECT(mr_open("999") == NULL);
  EXPECT_FUNCTION_ERROR("999");
  mr_clear_error(NULL);
  EXPECT(mr_error(NULL) == NULL);
}

static void features(mr_device *dev) {
  cl_bool shared = CL_FALSE;
  clGetDeviceInfo(mr_device_id(dev), CL_DEVICE_HOST_UNIFIED_MEMORY,
                  sizeof shared, &shared, NULL);
  EXPECT_EQ(mr_supports(dev, MR_FEATURE_SHARED_MEMORY), shared);
  EXPECT_EQ(mr_supports(dev, MR_FEATURE_DOUBLE),
            strstr(text_of(dev, CL_DEVICE_EXTENSIONS), "cl_khr_fp64") != NULL);
}

static unsigned result_of(mr_device *dev, cl_kernel kernel) {
  MR_ARRAY() unsigned out[1] = {0};
  MR_FOR_CHUNKS(c, 1, dev) {
    MR_LAUNCH(c, kernel, MR_OUT(out));
  }
  return out[0];
}

static cl_program program_of(cl_kernel kernel) {
  cl_program program = NULL;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
  return program;
}

static void kernels_from_source(mr_device *dev) {
  char source[] = "kernel void a(global uint *out) { *out = N; }\n"
                  "kernel void b(global uint *out) { *out = N + 1; }\n";
  char same[sizeof source];
  memcpy(same, source, sizeof source);
  cl_kernel a = mr_kernel(dev, source, "a", "-DN=5");
  cl_kernel b = mr_kernel(dev, same, "b", "-DN=5");
  EXPECT(program_of(a) == program_of(b));
  EXPECT(result_of(dev, a) == 5 && result_of(dev, b) == 6);
  EXPECT_EQ(result_of(dev, mr_kernel(dev, source, "a", "-DN=8")), 8);

  RECORD_ERRORS(dev);
  EXPECT(mr_kernel_file(dev, "/no/such/file.cl", "a", NULL) == NULL);
  EXPECT_FUNCTION_ERROR("/no/such/file.cl");

  // Some implementations also report these on standard error.
  begin_capture();
  EXPECT(mr_kernel(dev, source, "absent", "-DN=5") == NULL);
  EXPECT_FUNCTION_ERROR("absent");
  EXPECT(!mr_kernel(dev, "kernel void a() { undeclared_name; }", "a", NULL));
  end_capture();
  EXPECT_FUNCTION_ERROR("undeclared_name");
}

// The loop's input is still being written by the queue's earlier work.
static void adopted_queues(mr_device *owner, cl_command_queue_properties mode) {
  cl_int status;
  cl_context context = mr_context(owner);
  cl_command_queue queue =
      clCreateCommandQueue(context, mr_device_id(owner), mode, &status);
  EXPECT_EQ(status, CL_SUCCESS);
  unsigned *samples = new_samples(50);
  cl_mem source = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR,
                                 50 * sizeof *samples, samples, &status);
  MR_ARRAY(50) unsigned *in = new_blank(50), *out = new_blank(50);

  clEnqueueReadBuffer(queue, source, CL_FALSE, 0, 25 * sizeof *in, in, 0, NULL,
                      NULL);
  MR_FOR_CHUNKS(c, 25, queue, MR_PER_RUN(8)) {
    MR_LAUNCH(c, KERNEL(owner, twice_plus), MR_IN(in), MR_OUT(out),
              (int)c.this_run, 0u);
  }
  EXPECT(holds_samples(out, 0, 25, 2, 0));

  RECORD_ERRORS(NULL);
  MR_FOR_CHUNKS(c, 51, queue) {
    (void)MR_IN(in);
  }
  EXPECT_ERROR("in: ");

  mr_device *dev = mr_wrap(queue);
  EXPECT(mr_context(dev) == context);
  EXPECT(mr_device_id(dev) == mr_device_id(owner));
  EXPECT(mode != 0 || mr_queue(dev) == queue);
  clEnqueueReadBuffer(queue, source, CL_FALSE, 0, 50 * sizeof *in, in, 0, NULL,
                      NULL);
  clReleaseCommandQueue(queue);
  MR_FOR_CHUNKS(c, 50, dev, MR_PER_RUN(8)) {
    MR_COPY(MR_OUT(out), MR_IN(in));
    MR_LAUNCH(c, KERNEL(dev, add_to), MR_IN(in), MR_OUT(out), (int)c.this_run);
  }
  EXPECT(holds_samples(out, 0, 50, 2, 0));
  mr_close(dev);
  clReleaseMemObject(source);
  release(samples);
  release(in);
  release(out);
}

static int can_reorder_commands(mr_device *dev) {
  cl_command_queue_properties modes = 0;
  clGetDeviceInfo(mr_device_id(dev), CL_DEVICE_QUEUE_PROPERTIES, sizeof modes,
                  &modes, NULL);
  return (modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

int main(void) {
  mr_device *dev = mr_open(NULL);
  features(dev);
  kernels_from_source(dev);
  adopted_queues(dev, 0);
  if (can_reorder_commands(dev))
    adopted_queues(dev, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  mr_close(dev);
  selectors();
  return 0;
}
