#include "HostFaults.h"

#include "control.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <new>
#include <pthread.h>

Countdown Allocations, ThreadStarts;
thread_local bool HostFaultsOn = false;

/// A container would allocate.
static void *Live[4096];
static size_t LiveCount;
static std::mutex LiveLock;

static bool isWatched() { return HostFaultsOn && !mr_layer_in_call(); }

template <typename Allocator> static void *allocate(Allocator Real) {
  if (!isWatched())
    return Real();
  if (Allocations.fires())
    return nullptr;
  std::lock_guard<std::mutex> Held(LiveLock);
  if (LiveCount == std::size(Live))
    std::abort();
  return Live[LiveCount++] = Real();
}

static void forget(void *Block) {
  if (mr_layer_in_call())
    return;
  std::lock_guard<std::mutex> Held(LiveLock);
  LiveCount = std::remove(Live, Live + LiveCount, Block) - Live;
}

size_t takeLeakCount() {
  std::lock_guard<std::mutex> Held(LiveLock);
  const size_t Count = LiveCount;
  LiveCount = 0;
  return Count;
}

/// The definition that ours hides, which may be a sanitizer's.
template <typename Function> static Function *next(const char *Symbol) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Symbol));
}

// The linker's --wrap sends the program's and the runtime's calls here.
extern "C" {
void *__real_malloc(size_t);
void *__real_calloc(size_t, size_t);
void *__real_aligned_alloc(size_t, size_t);
void __real_free(void *);

void *__wrap_malloc(size_t Bytes) {
  return allocate([&] { return __real_malloc(Bytes); });
}
void *__wrap_calloc(size_t Count, size_t Size) {
  return allocate([&] { return __real_calloc(Count, Size); });
}
void *__wrap_aligned_alloc(size_t Alignment, size_t Bytes) {
  return allocate([&] { return __real_aligned_alloc(Alignment, Bytes); });
}
void __wrap_free(void *Block) {
  forget(Block);
  __real_free(Block);
}

int pthread_create(pthread_t *Thread, const pthread_attr_t *Attributes,
                   void *(*Start)(void *), void *Argument) noexcept {
  static auto *const Next = next<decltype(pthread_create)>("pthread_create");
  return isWatched() && ThreadStarts.fires()
             ? EAGAIN
             : Next(Thread, Attributes, Start, Argument);
}
}

void *operator new(size_t Bytes) {
  static auto *const Next = next<void *(size_t)>("_Znwm");
  if (void *Block = allocate([&] { return Next(Bytes); }))
    return Block;
  throw std::bad_alloc();
}

void operator delete(void *Block) noexcept {
  static auto *const Next = next<void(void *)>("_ZdlPv");
  forget(Block);
  Next(Block);
}

void operator delete(void *Block, size_t) noexcept { operator delete(Block); }
