// The loops that memrewrite writes.
#ifndef BENCH_ANNOTATED_H
#define BENCH_ANNOTATED_H

#include "Problem.h"
#include <memory>
#include <memrewrite.h>

/// Each takes the kernel `scale`.
using AnnotatedLoop = void(mr_device *, struct _cl_kernel *, const Problem &);
AnnotatedLoop byDefault, withBuffers;
/// C order only.
AnnotatedLoop withHostPointers;
/// C order on the host, F order on the device.
AnnotatedLoop reordered;

/// Adds 1 to each byte, with the kernel `bump`.
void bumpBytes(mr_device *Dev, struct _cl_kernel *Bump, size_t Count,
               unsigned char *Bytes);

/// From MR_HOST_ALLOC, and so pinned for that device.
std::shared_ptr<double> pinnedByRuntime(mr_device *Dev, size_t Bytes);

/// --lang=c, and the function that it calls for a chunk.
Contender inPlainC(const Problem &P);
void scaleOnHost(const double *In, double *Out, size_t Count);

#endif
