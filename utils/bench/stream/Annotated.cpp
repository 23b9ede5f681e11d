#include "Annotated.h"

/// In F order the last chunk's rows lie among its padding.
static size_t items(const mr_chunk &C, const Problem &P, bool FOnDevice) {
  return (FOnDevice ? C.per_run : C.this_run) * P.Columns;
}

static void inFOrder(mr_device *Dev, cl_kernel Scale, const Problem &P) {
  MR_ARRAY_F(P.Rows, P.Columns) const double *In = P.In;
  MR_ARRAY_F(P.Rows, P.Columns) double *Out = P.Out;
  MR_FOR_CHUNKS(C, P.Rows, Dev) {
    MR_LAUNCH(C, Scale, MR_GLOBAL(items(C, P, true)), MR_IN(In), MR_OUT(Out),
              P.Rounds, 1.0);
  }
}

void byDefault(mr_device *Dev, cl_kernel Scale, const Problem &P) {
  if (P.FOrder)
    return inFOrder(Dev, Scale, P);
  MR_ARRAY_C(P.Rows, P.Columns) const double *In = P.In;
  MR_ARRAY_C(P.Rows, P.Columns) double *Out = P.Out;
  MR_FOR_CHUNKS(C, P.Rows, Dev) {
    MR_LAUNCH(C, Scale, MR_GLOBAL(items(C, P, false)), MR_IN(In), MR_OUT(Out),
              P.Rounds, 1.0);
  }
}

void reordered(mr_device *Dev, cl_kernel Scale, const Problem &P) {
  MR_ARRAY_C(P.Rows, P.Columns) const double *In = P.In;
  MR_ARRAY_C(P.Rows, P.Columns) double *Out = P.Out;
  MR_FOR_CHUNKS(C, P.Rows, Dev) {
    MR_LAUNCH(C, Scale, MR_GLOBAL(items(C, P, true)), MR_IN(In, MR_ORDER(F)),
              MR_OUT(Out, MR_ORDER(F)), P.Rounds, 1.0);
  }
}

static void withBuffersInFOrder(mr_device *Dev, cl_kernel Scale,
                                const Problem &P) {
  MR_ARRAY_F(P.Rows, P.Columns) MR_MEMORY(buffer) const double *In = P.In;
  MR_ARRAY_F(P.Rows, P.Columns) MR_MEMORY(buffer) double *Out = P.Out;
  MR_FOR_CHUNKS(C, P.Rows, Dev) {
    MR_LAUNCH(C, Scale, MR_GLOBAL(items(C, P, true)), MR_IN(In), MR_OUT(Out),
              P.Rounds, 1.0);
  }
}

void withBuffers(mr_device *Dev, cl_kernel Scale, const Problem &P) {
  if (P.FOrder)
    return withBuffersInFOrder(Dev, Scale, P);
  MR_ARRAY_C(P.Rows, P.Columns) MR_MEMORY(buffer) const double *In = P.In;
  MR_ARRAY_C(P.Rows, P.Columns) MR_MEMORY(buffer) double *Out = P.Out;
  MR_FOR_CHUNKS(C, P.Rows, Dev) {
    MR_LAUNCH(C, Scale, MR_GLOBAL(items(C, P, false)), MR_IN(In), MR_OUT(Out),
              P.Rounds, 1.0);
  }
}

void withHostPointers(mr_device *Dev, cl_kernel Scale, const Problem &P) {
  MR_ARRAY_C(P.Rows, P.Columns) MR_MEMORY(host_ptr) const double *In = P.In;
  MR_ARRAY_C(P.Rows, P.Columns) MR_MEMORY(host_ptr) double *Out = P.Out;
  MR_FOR_CHUNKS(C, P.Rows, Dev) {
    MR_LAUNCH(C, Scale, MR_GLOBAL(items(C, P, false)), MR_IN(In), MR_OUT(Out),
              P.Rounds, 1.0);
  }
}

void bumpBytes(mr_device *Dev, cl_kernel Bump, size_t Count,
               MR_ARRAY(Count) unsigned char *Bytes) {
  MR_FOR_CHUNKS(C, Count, Dev) {
    MR_LAUNCH(C, Bump, MR_INOUT(Bytes));
  }
}

static void freePinned(double *Made) { MR_HOST_FREE(Made); }

std::shared_ptr<double> pinnedByRuntime(mr_device *Dev, size_t Bytes) {
  const size_t Count = Bytes / sizeof(double);
  MR_ARRAY(Count) double *Made = nullptr;
  MR_HOST_ALLOC(Made, Dev);
  return {Made, freePinned};
}
