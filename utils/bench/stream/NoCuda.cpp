// For a machine without nvcc, where the CUDA peer is left out.
#include "CudaPeer.h"
#include <cstdlib>

bool hasCudaDevice() { return false; }
std::shared_ptr<double> cudaPinned(size_t) { abort(); }
Contender cudaStreams(const Problem &, size_t) { abort(); }
