// CUDA streams, on CUDA's first device.
#ifndef BENCH_CUDAPEER_H
#define BENCH_CUDAPEER_H

#include "Problem.h"
#include <memory>

bool hasCudaDevice();
std::shared_ptr<double> cudaPinned(size_t Bytes);
/// Four streams, each of which copies in, computes and copies out in turn.
Contender cudaStreams(const Problem &P, size_t ChunkBytes);

#endif
