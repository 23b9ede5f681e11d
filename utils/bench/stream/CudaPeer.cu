#include "CudaPeer.h"
#include <algorithm>
#include <array>

namespace {

__global__ void scale(const double *In, double *Out, size_t Count) {
  size_t K = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (K < Count)
    Out[K] = 2 * In[K] + 1;
}

struct Lane {
  cudaStream_t Stream = nullptr;
  double *In = nullptr, *Out = nullptr;

  ~Lane() {
    cudaFree(In);
    cudaFree(Out);
    cudaStreamDestroy(Stream);
  }
};

} // namespace

bool hasCudaDevice() {
  int Count = 0;
  return cudaGetDeviceCount(&Count) == cudaSuccess && Count > 0;
}

std::shared_ptr<double> cudaPinned(size_t Bytes) {
  double *Made = nullptr;
  REQUIRE(cudaMallocHost(&Made, Bytes));
  return {Made, cudaFreeHost};
}

Contender cudaStreams(const Problem &P, size_t ChunkBytes) {
  const size_t PerRun = P.rowsIn(ChunkBytes);
  auto Lanes = std::make_shared<std::array<Lane, 4>>();
  for (Lane &L : *Lanes) {
    REQUIRE(cudaStreamCreateWithFlags(&L.Stream, cudaStreamNonBlocking));
    REQUIRE(cudaMalloc(&L.In, PerRun * P.Columns * sizeof(double)));
    REQUIRE(cudaMalloc(&L.Out, PerRun * P.Columns * sizeof(double)));
  }
  return [=] {
    for (size_t Row = 0; Row < P.Rows; Row += PerRun) {
      const Lane &L = (*Lanes)[Row / PerRun % Lanes->size()];
      const size_t Rows = std::min(PerRun, P.Rows - Row);
      const size_t Count = Rows * P.Columns, Run = Rows * sizeof(double);
      const size_t Pitch = P.Rows * sizeof(double);
      REQUIRE(P.FOrder
                  ? cudaMemcpy2DAsync(L.In, Run, P.In + Row, Pitch, Run,
                                      P.Columns, cudaMemcpyDefault, L.Stream)
                  : cudaMemcpyAsync(L.In, P.In + Row * P.Columns,
                                    Run * P.Columns, cudaMemcpyDefault,
                                    L.Stream));
      scale<<<(Count + 255) / 256, 256, 0, L.Stream>>>(L.In, L.Out, Count);
      REQUIRE(P.FOrder
                  ? cudaMemcpy2DAsync(P.Out + Row, Pitch, L.Out, Run, Run,
                                      P.Columns, cudaMemcpyDefault, L.Stream)
                  : cudaMemcpyAsync(P.Out + Row * P.Columns, L.Out,
                                    Run * P.Columns, cudaMemcpyDefault,
                                    L.Stream));
    }
    REQUIRE(cudaDeviceSynchronize());
  };
}
