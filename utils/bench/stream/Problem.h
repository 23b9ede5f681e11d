// The work that every contender does: out = 2 * in + 1.
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include <cstddef>
#include <functional>

struct Problem {
  size_t Rows = 0, Columns = 0;
  const double *In = nullptr;
  double *Out = nullptr;
  bool FOrder = false;
  /// Multiplications by 1 that make the kernel slower.
  int Rounds = 0;

  size_t elements() const { return Rows * Columns; }
  size_t bytes() const { return elements() * sizeof(double); }
  size_t rowsIn(size_t ChunkBytes) const {
    size_t Fitting = ChunkBytes / (Columns * sizeof(double));
    return Fitting < 1 ? 1 : Fitting < Rows ? Fitting : Rows;
  }
};

/// Does the work once. It keeps its buffers and queues from call to call.
using Contender = std::function<void()>;

/// Ends the program unless Status is 0.
void require(int Status, const char *What);
#define REQUIRE(Call) require(Call, #Call)

#endif
