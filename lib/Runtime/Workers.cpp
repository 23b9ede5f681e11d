#include "Workers.h"

#include "Environment.h"
#include "Tune.h"
#include <algorithm>
#include <chrono>
#include <csignal>
#include <system_error>

namespace memrewrite::runtime {

/// More threads than this only fight over the memory bus.
constexpr unsigned MostThreads = 23;
/// Waking a thread takes longer than running fewer parts.
constexpr size_t FewestSharedParts = 4;
/// Longer than the usual gap between a loop's tasks.
constexpr std::chrono::microseconds SpinTime(300);

static void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  std::this_thread::yield();
#endif
}

/// The lock is held for nanoseconds, and sleeping on it costs microseconds.
static std::unique_lock<std::mutex> lockEagerly(std::mutex &Lock) {
  for (int Try = 0; Try < 200; ++Try, relax())
    if (Lock.try_lock())
      return {Lock, std::adopt_lock};
  return std::unique_lock(Lock);
}

Workers::~Workers() {
  {
    std::lock_guard Held(Lock);
    Stopping = true;
  }
  Wake.notify_all();
  for (std::thread &Thread : Threads)
    Thread.join();
}

void Workers::hire() {
  unsigned Count = tune("THREADS", std::min(usableCpus() - 1, MostThreads));
  Threads.reserve(Count);
  Hired = true;
  // The program's signals belong to its own threads.
  sigset_t Blocked, Before;
  sigfillset(&Blocked);
  for (int Fault : {SIGSEGV, SIGBUS})
    sigdelset(&Blocked, Fault);
  pthread_sigmask(SIG_BLOCK, &Blocked, &Before);
  try {
    while (Threads.size() < Count)
      Threads.emplace_back([this] { serve(); });
  } catch (const std::exception &) {
    // Those that did start are enough.
  }
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

void Workers::submit(Task &Work, bool Urgent) {
  bool Shared = Work.Parts >= tune("SHARED", FewestSharedParts);
  if (Shared && !Hired)
    hire();
  if (!Shared || Threads.empty()) {
    for (; Work.Claimed < Work.Parts; ++Work.Claimed)
      Work.run(Work.Claimed);
    Work.Finished = Work.Parts;
    return;
  }
  {
    std::unique_lock Held = lockEagerly(Lock);
    Waiting.insert(Urgent ? Waiting.begin() : Waiting.end(), &Work);
    HasWork = true;
  }
  Wake.notify_all();
}

void Workers::run(Task &Work) {
  submit(Work, true);
  finish(Work);
}

void Workers::finish(Task &Work) noexcept {
  while (!Work.done() && runOnePart(&Work)) {
  }
  for (unsigned Spins = 0; !Work.done(); ++Spins)
    Spins < 4000 ? relax() : std::this_thread::yield();
}

bool Workers::runOnePart(Task *Wanted) noexcept {
  std::unique_lock Held = lockEagerly(Lock);
  auto Found = Wanted ? std::ranges::find(Waiting, Wanted) : Waiting.begin();
  if (Found == Waiting.end())
    return false;
  Task &Work = **Found;
  size_t Part = Work.Claimed++;
  if (Work.Claimed == Work.Parts) {
    Waiting.erase(Found);
    HasWork = !Waiting.empty();
  }
  Held.unlock();
  Work.run(Part);
  Work.Finished.fetch_add(1, std::memory_order_release);
  return true;
}

void Workers::serve() noexcept {
  using Clock = std::chrono::steady_clock;
  while (!Stopping) {
    if (HasWork && runOnePart(nullptr))
      continue;
    Clock::time_point Limit = Clock::now() + SpinTime;
    while (!HasWork && Clock::now() < Limit)
      relax();
    if (HasWork)
      continue;
    std::unique_lock Held(Lock);
    Wake.wait(Held, [this] { return Stopping || HasWork; });
  }
}

} // namespace memrewrite::runtime
