// Timing contenders, checking their results, and printing both.
#ifndef BENCH_MEASURING_H
#define BENCH_MEASURING_H

#include "Problem.h"
#include <memory>
#include <string>
#include <vector>

constexpr size_t MiB = size_t{1} << 20;

/// Visit(begin, end) over [0, Count), on all CPUs.
void inParallel(size_t Count, const std::function<void(size_t, size_t)> &Visit);
double secondsOf(const Contender &Run);

/// An input that is filled, and room for the output.
struct Arrays {
  Arrays(size_t Bytes, const std::function<std::shared_ptr<double>(size_t)> &);
  /// As many rows as fit, or as are asked for.
  Problem shaped(size_t Columns, bool FOrder, size_t Rows = 0) const;

  size_t Bytes;
  std::shared_ptr<double> In, Out;
};
std::shared_ptr<double> fromMalloc(size_t Bytes);
std::shared_ptr<double> pageAligned(size_t Bytes);

/// Prints `NAME<tab>KEY<tab>VALUE...`, which run.py reads.
void report(const std::string &Name, const char *Key,
            const std::vector<double> &Values);

struct Trial {
  std::string Name;
  Problem Work;
  Contender Run;
  /// Whether Out must hold the result afterwards.
  bool Checked = true;
};

/// Reports each trial's first call, and then Runs more. The trials take turns,
/// so that a drift in the machine's speed meets them all.
void measure(const std::vector<Trial> &Trials, int Runs);

/// A peer at the chunk size that suits it best.
Trial atBestSize(const std::string &Name, const Problem &Work,
                 const std::function<Contender(size_t)> &Make,
                 const std::vector<size_t> &ChunkBytes);

#endif
