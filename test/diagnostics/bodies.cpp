// RUN: %verify %s --lang=c -- -std=c++20
#include <memrewrite.h>

#include <algorithm>
#include <coroutine>
#include <functional>
#include <span>
#include <utility>
#include <vector>

void kernel(const float *);

void host(mr_device *dev, MR_ARRAY() std::vector<float> &in,
          MR_ARRAY() std::span<float> out) {
  MR_FOR_CHUNKS(c, in.size(), dev) {
    MR_COPY(MR_OUT(out), MR_IN(in));
    float sum = in[0] + in.at(1) + out.size() + std::size(out) + out.empty();
    for (float x : in)
      sum += x;
    sum += *std::max_element(in.begin(), in.end());
    std::copy(in.begin(), in.begin() + c.this_run, MR_OUT(out));
    in[0] = sum;                          // expect: host-access
    in.push_back(1);                      // expect: host-access
    std::fill(in.begin(), in.end(), 0);   // expect: host-access
    for (float &x : in)                   // expect: host-access
      x = 0;
    sum = out[0];                         // expect: host-access
    [&] { return out.front(); }();        // expect: host-access
  }
}

void library(mr_device *dev, MR_ARRAY() std::vector<int> &v, MR_ARRAY(4) int *p,
             std::vector<int> &other) {
  auto same = [](int x) { return x; };
  MR_FOR_CHUNKS(c, 4, dev) {
    (void)MR_IN(v), (void)MR_IN(p);
    std::transform(p, p + 4, other.begin(), same);
    std::transform(p, p + 4, v.begin(), other.begin(), std::plus());
    std::ranges::transform(other, v, other.begin(), std::plus());
    std::ranges::copy(v, other.begin());
    std::ranges::copy_if(v.begin(), v.end(), other.begin(), same);
    std::ranges::copy_if(v.begin(), v.end(), other.begin(), same, same);
    std::ranges::transform(p, p + 4, other.begin(), same, same);
    std::ranges::fill(other, v[0]);
    std::transform(p, p + 4, v.begin(), same); // expect: host-access(v)
    std::ranges::copy(other, p);               // expect: host-access
    std::ranges::sort(v);                      // expect: host-access
    std::exchange(p[0], 1);                    // expect: host-access
    other.swap(v);                             // expect: host-access
    delete[] p;                                // expect: host-access
  }
}

void lambdas(mr_device *dev, MR_ARRAY(4) float *a) {
  MR_FOR_CHUNKS(c, 4, dev) {
    [&] { MR_LAUNCH(c, kernel, MR_IN(a)); return; }();
    [=](auto i) { return MR_IN(a)[i]; }(0);
    [a] { return MR_IN(a)[0]; }();              // expect: lambda-capture([a])
    [=] { MR_LAUNCH(c, kernel, MR_IN(a)); }();  // expect: lambda-capture
    [&] { MR_FOR_CHUNKS(inner, 4, dev) {} }();  // expect: nested-loops
  }
}

struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    std::suspend_never yield_value(int);
    void return_void();
    void unhandled_exception();
  };
};

Task suspends(mr_device *dev) {
  MR_FOR_CHUNKS(c, 4, dev) {
    co_await std::suspend_never();        // expect: jump
    co_yield 1;                           // expect: jump
    co_return;                            // expect: jump
  }
  co_await std::suspend_never();
}
