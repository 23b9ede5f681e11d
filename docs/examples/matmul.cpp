// C = A B by panels of rows, where A and C are sections of wider matrices, as
// in BLAS. The device sees them dense, so the kernel has no leading dimension.
//
//   usage: matmul [ROWS]
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memrewrite.h>
#include <vector>

namespace {

// A work-item makes four neighbouring elements of C.
const char Source[] = R"(
kernel void multiply(global const float *a, global const float4 *b,
                     global float4 *c, int rows, int inner, int quads) {
  int j = get_global_id(0), i = get_global_id(1);
  if (i >= rows || j >= quads) return;
  float4 sum = 0;
  for (int k = 0; k < inner; k++)
    sum += a[i * inner + k] * b[k * quads + j];
  c[i * quads + j] = sum;
})";

/// N is a multiple of 4.
void multiply(mr_device *Device, size_t M, size_t N, size_t K,
              MR_ARRAY_C(M, K) MR_WITHIN(M, Lda) const float *A, size_t Lda,
              MR_ARRAY_C(K, N) const float *B,
              MR_ARRAY_C(M, N) MR_WITHIN(M, Ldc) float *C, size_t Ldc) {
  cl_kernel Multiply = mr_kernel(Device, Source, "multiply", "");
  MR_FOR_CHUNKS(Panel, M, Device) {
    MR_LAUNCH(Panel, Multiply, MR_GLOBAL(N / 4, Panel.this_run),
              MR_GROUP(16, 8), MR_IN(A), MR_WHOLE(B), MR_OUT(C),
              static_cast<cl_int>(Panel.this_run), static_cast<cl_int>(K),
              static_cast<cl_int>(N / 4));
  }
}

// A and C are the columns from FirstColumn on, in matrices of Width columns.
constexpr size_t Columns = 64, Inner = 48, Width = 80, FirstColumn = 5;
constexpr float Untouched = -1;
constexpr int Runs = 3;

/// Small whole numbers, whose products and sums are exact in any order.
std::vector<float> makeMatrix(size_t Elements) {
  std::vector<float> Matrix(Elements);
  for (size_t I = 0; I < Elements; ++I)
    Matrix[I] = static_cast<float>(I * 7919 % 10007 % 16);
  return Matrix;
}

/// Compares whole rows of the wide matrix, so a write outside C shows too.
size_t countWrongRows(size_t Rows, const std::vector<float> &WideA,
                      const std::vector<float> &B,
                      const std::vector<float> &WideC) {
  size_t Wrong = 0;
  for (size_t I = 0; I < Rows; ++I) {
    std::array<float, Width> Row;
    Row.fill(Untouched);
    std::fill_n(&Row[FirstColumn], Columns, 0.0F);
    for (size_t K = 0; K < Inner; ++K)
      for (size_t J = 0; J < Columns; ++J)
        Row[FirstColumn + J] +=
            WideA[I * Width + FirstColumn + K] * B[K * Columns + J];
    Wrong += !std::equal(Row.begin(), Row.end(), &WideC[I * Width]);
  }
  return Wrong;
}

} // namespace

int main(int Argc, char **Argv) {
  size_t Rows = Argc > 1 ? std::strtoull(Argv[1], nullptr, 10) : 20000;
  if (Rows == 0) {
    std::fputs("usage: matmul [ROWS]\n", stderr);
    return 2;
  }
  std::vector<float> WideA = makeMatrix(Rows * Width);
  std::vector<float> B = makeMatrix(Inner * Columns);
  std::vector<float> WideC(Rows * Width, Untouched);

  // Room for B and a quarter of the rest, so that any device needs chunks.
  mr_device *Device = mr_open(nullptr);
  mr_set_budget(Device, (Rows / 4 + Inner) * (Inner + Columns) * sizeof(float));
  std::printf("%zu x %zu times %zu x %zu, leading dimension %zu\nseconds:",
              Rows, Inner, Inner, Columns, Width);
  for (int Run = 0; Run < Runs; ++Run) {
    auto Start = std::chrono::steady_clock::now();
    multiply(Device, Rows, Columns, Inner, &WideA[FirstColumn], Width, B.data(),
             &WideC[FirstColumn], Width);
    std::chrono::duration<double> Time =
        std::chrono::steady_clock::now() - Start;
    std::printf(" %.4f", Time.count());
  }
  mr_stats Stats = mr_get_stats(Device);
  std::printf("\n%zu chunks a run, at most %.1f MiB on the device\n",
              static_cast<size_t>(Stats.chunks) / Runs,
              static_cast<double>(Stats.peak_device_bytes) / (1 << 20));
  mr_close(Device);

  size_t Wrong = countWrongRows(Rows, WideA, B, WideC);
  std::printf("%zu rows differ from the host's\n", Wrong);
  return Wrong != 0;
}
