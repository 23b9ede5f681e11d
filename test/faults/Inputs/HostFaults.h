// Makes the main thread's allocations and thread starts fail, and finds its
// leaks. What happens inside OpenCL calls is left alone.
#ifndef MEMREWRITE_TEST_FAULTS_HOSTFAULTS_H
#define MEMREWRITE_TEST_FAULTS_HOSTFAULTS_H

#include <cstddef>

struct Countdown {
  size_t Left = 0;    ///< The attempt that brings this to 0 fails.
  bool Lasts = false; ///< Whether all later ones fail too.
  bool Fired = false;

  bool fires() {
    if (Fired && Lasts)
      return true;
    if (Left == 0 || --Left != 0)
      return false;
    return Fired = true;
  }
};

extern Countdown Allocations, ThreadStarts;
/// Only attempts made while this is set count.
extern thread_local bool HostFaultsOn;

/// How many such allocations since the last call are not yet freed.
size_t takeLeakCount();

#endif
