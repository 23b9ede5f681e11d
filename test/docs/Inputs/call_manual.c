// Follows the manual's examples in one file, and calls each of them.

enum { N = 30 };

static const char source[] =
    "#define I get_global_id(0)\n"
    "kernel void scale(global const float *in, global float *out,\n"
    "                  global const float *factors) {\n"
    "  for (int j = 0; j < 3; j++) out[I * 3 + j] = in[I * 3 + j] * "
    "factors[j];\n"
    "}\n"
    "kernel void count(global const uchar *samples, global uint *bins) {\n"
    "  atomic_inc(&bins[samples[I]]);\n"
    "}\n"
    "kernel void square(global float *x) { x[I] *= x[I]; }\n";

static void count_from_two(float *x) {
  FOR(k, N) {
    x[k] = (float)k + 2;
  }
}

static int is_power(const float *x, size_t exponent) {
  FOR(k, N) {
    float power = 1;
    FOR(turn, exponent) {
      power *= (float)k + 2;
    }
    if (x[k] != power)
      return 0;
  }
  return 1;
}

static void language(mr_device *dev, cl_kernel squaring) {
  float x[N], y[N];
  const float factors[3] = {1, 10, 100};
  count_from_two(x);
  scale(dev, mr_kernel(dev, source, "scale", ""), N / 3, x, y, factors);
  FOR(k, N) {
    EXPECT(y[k] == x[k] * factors[k % 3]);
  }

  struct image whole = {x, 5, 6}, half = {y, 5, 3};
  copy_left_half(dev, &whole, &half);
  FOR(k, 15) {
    EXPECT(y[k] == x[k / 3 * 6 + k % 3]);
  }

  unsigned bins[256];
  blank(bins, sizeof bins);
  histogram(dev, mr_kernel(dev, source, "count", ""), 11,
            (const unsigned char *)"abracadabra", bins);
  EXPECT(bins['a'] == 5 && bins['r'] == 2 && bins['z'] == 0);

  square(dev, squaring, N, x);
  EXPECT(is_power(x, 2));

  struct solver solver;
  start(&solver, dev, N, x);
  EXPECT(step(&solver, dev, squaring) == 16);
  finish(&solver, N, y);
  EXPECT(is_power(y, 4));
}

int main(void) {
  mr_device *dev = mr_open(NULL);
  cl_kernel squaring = mr_kernel(dev, source, "square", "");
  language(dev, squaring);

  float x[N], y[N];
  count_from_two(x);
  copy_across_kinds(dev, N, x, y);
  EXPECT(is_power(y, 1));
  square_repeatedly(dev, squaring, 2, N, y);
  EXPECT(is_power(y, 4));

  EXPECT(!try_to_clear(dev, N + 1, N, y) && is_power(y, 4));
  EXPECT(try_to_clear(dev, N, N, y) && holds_only(y, sizeof y, 0));
  mr_close(dev);
  return 0;
}
