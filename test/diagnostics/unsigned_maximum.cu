// Minus infinity, as an unsigned integer, is above every positive number.
// REQUIRES: cuda
// RUN: %verify %s
#include <memrewrite.h>

__global__ void direct(float *most) { atomicMax((unsigned *)most, __float_as_uint(1)); }
__global__ void of_bits(unsigned *most) { atomicMax(&most[threadIdx.x], 1); }

__device__ void raise(int depth, double *at) {
  auto *bits = reinterpret_cast<unsigned long long *>(at);
  atomicMax(bits, 1ULL);
  if (depth)
    raise(depth - 1, at);
}
template <class T> __global__ void through(T *other, T *most) { raise(1, most + 1); }

__global__ void either_sign(float *most, float x) {
  if (x >= 0)
    atomicMax((int *)most, __float_as_int(x));
  else
    atomicMin((unsigned *)most, __float_as_uint(x));
}

__device__ void atomicMaxBits(unsigned *at, float x) {
  for (unsigned old = *at; __uint_as_float(old) < x;)
    old = atomicCAS(at, old, __float_as_uint(x));
}
__global__ void swapping(float *most) { atomicMaxBits((unsigned *)most, 1); }

void launches(mr_device *dev, size_t n, float most, float least, unsigned count,
              MR_ARRAY(2) double *pair, void (*chosen)(float *)) {
  MR_FOR_CHUNKS(c, n, dev) {
    direct<<<1, 1>>>(MR_MAX(most)); // expect: unsigned-maximum(MR_MAX(most))
    MR_LAUNCH(c, direct, MR_MAX(most)); // expect: unsigned-maximum
    of_bits<<<1, 1>>>((unsigned *)MR_MAX(most)); // expect: unsigned-maximum
    through<double><<<1, 1>>>(nullptr, MR_MAX(pair)); // expect: unsigned-maximum

    through<double><<<1, 1>>>(MR_MAX(pair), nullptr);
    either_sign<<<1, 1>>>(MR_MAX(most), 1);
    swapping<<<1, 1>>>(MR_MAX(most));
    of_bits<<<1, 1>>>(MR_MAX(count));
    direct<<<1, 1>>>(MR_MIN(least));
    chosen<<<1, 1>>>(MR_MAX(most));
  }
}
