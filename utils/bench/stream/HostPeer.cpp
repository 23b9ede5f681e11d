#include "Annotated.h"
#include "Peers.h"
#include <cstring>
#include <vector>

// Both contenders call the same code.
[[gnu::noinline]] void scaleOnHost(const double *In, double *Out,
                                   size_t Count) {
  for (size_t K = 0; K < Count; ++K)
    Out[K] = 2 * In[K] + 1;
}

Contender memcpyLoop(const Problem &P, size_t ChunkBytes) {
  const size_t PerRun = P.rowsIn(ChunkBytes);
  std::vector<double> In(PerRun * P.Columns), Out(In.size());
  return [=]() mutable {
    for (size_t Row = 0; Row < P.Rows; Row += PerRun) {
      const size_t Rows = std::min(PerRun, P.Rows - Row);
      const size_t Runs = P.FOrder ? P.Columns : 1;
      const size_t Length = Rows * P.Columns / Runs;
      const size_t Start = P.FOrder ? Row : Row * P.Columns;
      for (size_t K = 0; K < Runs; ++K)
        memcpy(&In[K * Length], P.In + Start + K * P.Rows,
               Length * sizeof(double));
      scaleOnHost(In.data(), Out.data(), Rows * P.Columns);
      for (size_t K = 0; K < Runs; ++K)
        memcpy(P.Out + Start + K * P.Rows, &Out[K * Length],
               Length * sizeof(double));
    }
  };
}
