// The threads that fill and drain staging memory.
#ifndef MEMREWRITE_RUNTIME_WORKERS_H
#define MEMREWRITE_RUNTIME_WORKERS_H

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace memrewrite::runtime {

/// Work in parts that any threads may run in any order.
class Task {
public:
  virtual ~Task() = default;
  bool done() const {
    return Finished.load(std::memory_order_acquire) == Parts;
  }

protected:
  size_t Parts = 0;

private:
  friend class Workers;
  virtual void run(size_t Part) noexcept = 0;

  size_t Claimed = 0;
  std::atomic<size_t> Finished = 0;
};

/// Threads start when the first large task comes. The calling thread works
/// too, so all is well if none can start.
class Workers {
public:
  ~Workers();

  /// Work must live until it is done.
  void start(Task &Work) { submit(Work, false); }
  /// Helps until started work is done.
  void finish(Task &Work) noexcept;
  /// Does Work now, ahead of all that was started.
  void run(Task &Work);

private:
  void submit(Task &Work, bool Urgent);
  void hire();
  void serve() noexcept;
  /// Runs one part of Wanted, or of any task if that is null.
  bool runOnePart(Task *Wanted) noexcept;

  std::mutex Lock;
  std::condition_variable Wake;
  /// Tasks with unclaimed parts.
  std::deque<Task *> Waiting;
  /// Mirrors !Waiting.empty() for those who spin.
  std::atomic<bool> HasWork = false;
  std::atomic<bool> Stopping = false;
  bool Hired = false;
  std::vector<std::thread> Threads;
};

} // namespace memrewrite::runtime

#endif
