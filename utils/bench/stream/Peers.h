// What people write by hand.
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "Problem.h"
#include <memory>
#include <memrewrite.h>

/// A device that was just opened, with the benchmark's kernels.
struct Setup {
  explicit Setup(const char *Selector);

  std::shared_ptr<mr_device> Dev;
  cl_kernel Scale, Bump;
};

/// The driver's own pinned memory, which lives as long as the result.
std::shared_ptr<double> driverPinned(const Setup &On, size_t Bytes);

/// One write and one read at once, and no kernel. Out gets no result.
Contender linkAlone(const Setup &On, const Problem &P);
/// The kernel over all the data, which is on the device already.
Contender kernelAlone(const Setup &On, const Problem &P);
/// The kernel over buffers that wrap the whole arrays.
Contender kernelInPlace(const Setup &On, const Problem &P);

Contender classicLoop(const Setup &On, const Problem &P, size_t ChunkBytes);
/// A queue for each stage, and four chunks in flight.
Contender pipelinedLoop(const Setup &On, const Problem &P, size_t ChunkBytes);
/// One chunk: a write and a launch that do not block, then a read that does.
Contender keptBuffers(const Setup &On, const Problem &P);
Contender memcpyLoop(const Problem &P, size_t ChunkBytes);
/// Treats the arrays as flat, which is its best case.
Contender boostCompute(const Setup &On, const Problem &P, size_t ChunkBytes);

#endif
