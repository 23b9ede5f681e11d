typedef struct {
  float x, y, z;
} point;

__kernel void scale(__global const float *in, __global float *out, float by) {
  out[get_global_id(0)] = by * in[get_global_id(0)];
}
__kernel void vectors(__global float4 *v, __global uchar *bytes, float2 pair) {}
__kernel void move(__global point *points, __constant int *table, point by) {}
__kernel void reduce(__local int *shared, __global int *total, ulong n) {
  atomic_add(total, shared[0]);
}
__kernel void columns(__global float *a, int rows, int stride) {
  for (int j = 0; get_global_id(0) < rows && j < 3; ++j)
    a[get_global_id(0) + j * stride] = 0;
}
void helper(int n) {}
