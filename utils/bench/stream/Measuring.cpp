#include "Measuring.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sched.h>
#include <thread>

void require(int Status, const char *What) {
  if (Status == 0)
    return;
  fprintf(stderr, "stream: %s: %d\n", What, Status);
  exit(1);
}

void inParallel(size_t Count,
                const std::function<void(size_t, size_t)> &Visit) {
  cpu_set_t Usable;
  REQUIRE(sched_getaffinity(0, sizeof Usable, &Usable));
  const size_t Step = Count / CPU_COUNT(&Usable) + 1;
  std::vector<std::jthread> Threads;
  for (size_t At = 0; At < Count; At += Step)
    Threads.emplace_back(Visit, At, std::min(At + Step, Count));
}

double secondsOf(const Contender &Run) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point Start = Clock::now();
  Run();
  return std::chrono::duration<double>(Clock::now() - Start).count();
}

static std::shared_ptr<double> owned(void *Memory) {
  require(!Memory, "out of host memory");
  return {static_cast<double *>(Memory), free};
}

std::shared_ptr<double> fromMalloc(size_t Bytes) {
  return owned(malloc(Bytes));
}

std::shared_ptr<double> pageAligned(size_t Bytes) {
  return owned(aligned_alloc(4096, Bytes));
}

static void clearOutput(const Problem &P) {
  inParallel(P.elements(), [&](size_t Begin, size_t End) {
    std::fill(P.Out + Begin, P.Out + End, -1.0);
  });
}

static size_t countWrong(const Problem &P) {
  std::atomic<size_t> Wrong = 0;
  inParallel(P.elements(), [&](size_t Begin, size_t End) {
    size_t Here = 0;
    for (size_t K = Begin; K < End; ++K)
      Here += P.Out[K] != 2 * static_cast<double>(K) + 1;
    Wrong += Here;
  });
  return Wrong;
}

Arrays::Arrays(size_t Bytes,
               const std::function<std::shared_ptr<double>(size_t)> &Allocate)
    : Bytes(Bytes), In(Allocate(Bytes)), Out(Allocate(Bytes)) {
  inParallel(Bytes / sizeof(double), [&](size_t Begin, size_t End) {
    for (size_t K = Begin; K < End; ++K)
      In.get()[K] = static_cast<double>(K);
  });
  clearOutput(shaped(1, false));
}

Problem Arrays::shaped(size_t Columns, bool FOrder, size_t Rows) const {
  return {Rows ? Rows : Bytes / sizeof(double) / Columns, Columns, In.get(),
          Out.get(), FOrder};
}

void report(const std::string &Name, const char *Key,
            const std::vector<double> &Values) {
  printf("%s\t%s", Name.c_str(), Key);
  for (double Value : Values)
    printf("\t%.12g", Value);
  printf("\n");
  fflush(stdout);
}

void measure(const std::vector<Trial> &Trials, int Runs) {
  std::vector<std::vector<double>> Seconds(Trials.size());
  for (int Run = 0; Run <= Runs; ++Run)
    for (size_t K = 0; K < Trials.size(); ++K) {
      const Trial &T = Trials[K];
      const bool Checks = T.Checked && (Run == 0 || Run == Runs);
      if (Checks)
        clearOutput(T.Work);
      Seconds[K].push_back(secondsOf(T.Run));
      if (Checks)
        require(countWrong(T.Work) != 0, (T.Name + " is wrong").c_str());
    }
  for (size_t K = 0; K < Trials.size(); ++K) {
    const Trial &T = Trials[K];
    report(T.Name, "bytes", {2.0 * static_cast<double>(T.Work.bytes())});
    report(T.Name, "first", {Seconds[K].front()});
    report(T.Name, "seconds", {Seconds[K].begin() + 1, Seconds[K].end()});
  }
}

Trial atBestSize(const std::string &Name, const Problem &Work,
                 const std::function<Contender(size_t)> &Make,
                 const std::vector<size_t> &ChunkBytes) {
  size_t Best = 0;
  double Least = INFINITY;
  for (size_t Bytes : ChunkBytes) {
    const Contender Run = Make(Bytes);
    // The first call pays for allocation.
    const double Seconds = std::min(secondsOf(Run), secondsOf(Run));
    if (Seconds < Least) {
      Least = Seconds;
      Best = Bytes;
    }
  }
  report(Name, "chunk_bytes", {static_cast<double>(Best)});
  return {Name, Work, Make(Best)};
}
