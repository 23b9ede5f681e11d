// Reaction rates and their Jacobians for a batch of cells.
//
// Each cell holds 53 species. Species s grows at the expense of species t in
// proportion to both and to constants[s][t]. The source serves both orders;
// --order=F puts neighbouring cells side by side, which suits a GPU.
//
//   usage: rates [CELLS]
#include <math.h>
#include <memrewrite.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SPECIES = 53, RUNS = 3 };

static const char source[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "kernel void find_growth(global const double *state,\n"
    "                        global const double *constants,\n"
    "                        global double *growth,\n"
    "                        int cells, int di, int ds) {\n"
    "  int i = get_global_id(0), s = get_global_id(1);\n"
    "  int species = get_global_size(1);\n"
    "  if (i >= cells) return;\n"
    "  double sum = 0;\n"
    "  for (int t = 0; t < species; t++)\n"
    "    sum += constants[s * species + t] * state[i * di + t * ds];\n"
    "  growth[i * di + s * ds] = sum;\n"
    "}\n"
    "kernel void differentiate(global const double *state,\n"
    "                          global const double *constants,\n"
    "                          global const double *growth,\n"
    "                          global double *rates, global double *jacobian,\n"
    "                          int cells, int di, int ds,\n"
    "                          int ji, int js, int jt) {\n"
    "  int i = get_global_id(0), s = get_global_id(1);\n"
    "  int species = get_global_size(1);\n"
    "  if (i >= cells) return;\n"
    "  double x = state[i * di + s * ds], g = growth[i * di + s * ds];\n"
    "  rates[i * di + s * ds] = x * g;\n"
    "  for (int t = 0; t < species; t++)\n"
    "    jacobian[i * ji + s * js + t * jt] =\n"
    "        x * constants[s * species + t] + (s == t ? g : 0);\n"
    "}\n";

MR_ARRAY() static double constants[SPECIES][SPECIES];

static void evaluate(mr_device *dev, size_t n,
                     MR_ARRAY(n, SPECIES) const double *state,
                     MR_ARRAY(n, SPECIES) double *rates,
                     MR_ARRAY(n, SPECIES, SPECIES) double *jacobian) {
  cl_kernel find_growth = mr_kernel(dev, source, "find_growth", "");
  cl_kernel differentiate = mr_kernel(dev, source, "differentiate", "");
  MR_ARRAY(n, SPECIES) double *growth = NULL; // exists on the device only

  MR_FOR_CHUNKS(c, n, dev) {
    cl_int cells = (cl_int)c.this_run;
    cl_int di = (cl_int)MR_STRIDE(state, 0), ds = (cl_int)MR_STRIDE(state, 1);
    MR_LAUNCH(c, find_growth, MR_GLOBAL(c.this_run, SPECIES), MR_GROUP(64, 1),
              MR_IN(state), MR_WHOLE(constants), MR_SCRATCH(growth), cells, di,
              ds);
    MR_LAUNCH(c, differentiate, MR_GLOBAL(c.this_run, SPECIES), MR_GROUP(64, 1),
              MR_IN(state), MR_WHOLE(constants), MR_SCRATCH(growth),
              MR_OUT(rates), MR_OUT(jacobian), cells, di, ds,
              (cl_int)MR_STRIDE(jacobian, 0), (cl_int)MR_STRIDE(jacobian, 1),
              (cl_int)MR_STRIDE(jacobian, 2));
  }
}

// Where the host finds elements (i, s) and (i, s, t) of n cells.
#if MR_DEFAULT_ORDER_F
#define AT2(i, s) ((i) + n * (s))
#define AT3(i, s, t) ((i) + n * ((s) + SPECIES * (t)))
#else
#define AT2(i, s) ((i) * SPECIES + (s))
#define AT3(i, s, t) (AT2(i, s) * SPECIES + (t))
#endif

static double *allocate(size_t rows, size_t columns) {
  double *array = calloc(rows, columns * sizeof(double));
  if (!array) {
    perror("rates");
    exit(1);
  }
  return array;
}

static int differs(double a, double b) { return !(fabs(a - b) < 1e-10); }

static size_t count_wrong(size_t n, const double *state, const double *rates,
                          const double *jacobian) {
  size_t wrong = 0;
  for (size_t s = 0; s < SPECIES; s++) {
    double *growth = allocate(n, 1);
    for (size_t t = 0; t < SPECIES; t++)
      for (size_t i = 0; i < n; i++)
        growth[i] += constants[s][t] * state[AT2(i, t)];
    for (size_t i = 0; i < n; i++)
      wrong += differs(rates[AT2(i, s)], state[AT2(i, s)] * growth[i]);
    for (size_t t = 0; t < SPECIES; t++)
      for (size_t i = 0; i < n; i++)
        wrong +=
            differs(jacobian[AT3(i, s, t)], state[AT2(i, s)] * constants[s][t] +
                                                (s == t ? growth[i] : 0));
    free(growth);
  }
  return wrong;
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv) {
  size_t n = argc > 1 ? strtoull(argv[1], NULL, 10) : 2000;
  if (n == 0) {
    fputs("usage: rates [CELLS]\n", stderr);
    return 2;
  }
  double *state = allocate(n, SPECIES), *rates = allocate(n, SPECIES);
  double *jacobian = allocate(n, (size_t)SPECIES * SPECIES);
  for (size_t k = 0; k < n * SPECIES; k++)
    state[k] = (double)(k * 7919 % 10007) / 10007;
  for (int s = 0; s < SPECIES; s++)
    for (int t = 0; t < SPECIES; t++)
      constants[s][t] = sin(s - t);

  // Room for about a quarter of the Jacobians, so that any device needs chunks.
  mr_device *dev = mr_open(NULL);
  mr_set_budget(dev, (n / 4 + 4) * sizeof constants);
  printf("rates and %d x %d Jacobians of %zu cells\nseconds:", SPECIES, SPECIES,
         n);
  for (int run = 0; run < RUNS; run++) {
    double start = now();
    evaluate(dev, n, state, rates, jacobian);
    printf(" %.4f", now() - start);
  }
  mr_stats stats = mr_get_stats(dev);
  printf("\n%zu chunks a run, at most %.1f MiB on the device\n",
         (size_t)stats.chunks / RUNS, (double)stats.peak_device_bytes / 0x1p20);
  mr_close(dev);

  size_t wrong = count_wrong(n, state, rates, jacobian);
  printf("%zu values differ from the host's\n", wrong);
  free(state);
  free(rates);
  free(jacobian);
  return wrong != 0;
}
