// usage: stream DEVICE MIB RUNS GROUP
// Each group's figures come from one set of turns, and so compare.
#include "Annotated.h"
#include "CudaPeer.h"
#include "Measuring.h"
#include "Peers.h"
#include <algorithm>
#include <atomic>
#include <fstream>
#include <map>
#include <optional>
#include <unistd.h>

namespace {

constexpr size_t Columns = 64, WideColumns = 2809;
const std::vector<size_t> PeerChunks = {MiB, 4 * MiB, 16 * MiB, 64 * MiB,
                                        256 * MiB};

std::string named(const char *What, const Problem &P) {
  return What + std::string(P.FOrder ? ", F" : ", C");
}

double residentBytes() {
  double Size = 0, Resident = 0;
  std::ifstream("/proc/self/statm") >> Size >> Resident;
  return Resident * getpagesize();
}

struct Bench {
  const char *Selector;
  size_t Bytes;
  int Runs;

  /// A device of its own makes its first call a real first one.
  Trial ours(const std::string &Name, AnnotatedLoop *Loop, const Problem &P,
             std::optional<Setup> Given = {}) const {
    const Setup On = Given ? *Given : Setup(Selector);
    return {Name, P, [=] { Loop(On.Dev.get(), On.Scale, P); }};
  }

  static Trial peer(const char *What, const Setup &On, const Problem &P,
                    Contender (*Make)(const Setup &, const Problem &, size_t)) {
    return atBestSize(
        named(What, P), P, [&](size_t Chunk) { return Make(On, P, Chunk); },
        PeerChunks);
  }

  static Trial cuda(const Problem &P) {
    return atBestSize(
        named("CUDA streams", P), P,
        [&](size_t Chunk) { return cudaStreams(P, Chunk); }, PeerChunks);
  }

  /// The link, and memory for it.
  struct Link {
    Link(const Bench &B)
        : On(B.Selector),
          Data(B.Bytes, [&](size_t Size) { return driverPinned(On, Size); }) {}
    Trial trial() const {
      const Problem P = Data.shaped(Columns, false);
      return {"link", P, linkAlone(On, P), false};
    }
    Setup On;
    Arrays Data;
  };

  void pageable() const {
    const Link Wire(*this);
    const Arrays Data(Bytes, fromMalloc);
    std::vector<Trial> Trials = {Wire.trial()};
    for (bool FOrder : {false, true}) {
      const Problem P = Data.shaped(Columns, FOrder);
      Trials.push_back(ours(named("memrewrite", P), byDefault, P));
      Trials.push_back(peer("classic loop", Wire.On, P, classicLoop));
      Trials.push_back(peer("pipelined loop", Wire.On, P, pipelinedLoop));
      if (!FOrder)
        Trials.push_back(peer("Boost.Compute", Wire.On, P, boostCompute));
      if (hasCudaDevice())
        Trials.push_back(cuda(P));
    }
    measure(Trials, Runs);
  }

  void pinned() const {
    const Link Wire(*this);
    const Arrays Data(Bytes, [&](size_t Count) {
      return pinnedByRuntime(Wire.On.Dev.get(), Count);
    });
    std::vector<Trial> Trials = {Wire.trial()};
    std::optional<Arrays> ForCuda;
    if (hasCudaDevice())
      ForCuda.emplace(Bytes, cudaPinned);
    for (bool FOrder : {false, true}) {
      const Problem P = Data.shaped(Columns, FOrder);
      Trials.push_back(ours(named("memrewrite", P), byDefault, P, Wire.On));
      Trials.push_back(peer("pipelined loop", Wire.On,
                            Wire.Data.shaped(Columns, FOrder), pipelinedLoop));
      if (ForCuda)
        Trials.push_back(cuda(ForCuda->shaped(Columns, FOrder)));
    }
    measure(Trials, 3 * Runs);
  }

  void shapes() const {
    const Arrays Data(Bytes, fromMalloc);
    const Problem P = Data.shaped(Columns, false);
    const Setup Tight(Selector);
    mr_set_budget(Tight.Dev.get(), 2 * Bytes / 8);
    measure(
        {ours("C", byDefault, P),
         ours("F", byDefault, Data.shaped(Columns, true)),
         ours("wide F", byDefault, Data.shaped(WideColumns, true)),
         ours("reordered", reordered, P), ours("budget", byDefault, P, Tight),
         ours("a tenth", byDefault, Data.shaped(Columns, false, P.Rows / 10))},
        3 * Runs);
    report(
        "budget", "peak_device_bytes",
        {static_cast<double>(mr_get_stats(Tight.Dev.get()).peak_device_bytes)});
  }

  void overlap() const {
    const Arrays Data(Bytes, fromMalloc);
    const Setup On(Selector);
    Problem Heavy = Data.shaped(Columns, false);
    const Trial Transfers = ours("transfers alone", byDefault, Heavy, On);
    auto Fastest = [](const Contender &Run) {
      return std::min({secondsOf(Run), secondsOf(Run), secondsOf(Run)});
    };
    const double Wanted = Fastest(Transfers.Run);
    Heavy.Rounds = 16;
    for (int Step = 0; Step < 4; ++Step)
      Heavy.Rounds = static_cast<int>(1 + Heavy.Rounds * Wanted /
                                              Fastest(kernelAlone(On, Heavy)));
    measure({Transfers,
             {"kernel alone", Heavy, kernelAlone(On, Heavy), false},
             ours("both", byDefault, Heavy, On)},
            3 * Runs);
  }

  void small() const {
    constexpr int Calls = 10000;
    const Arrays Data(MiB, fromMalloc);
    const Setup On(Selector);
    std::vector<Trial> Trials;
    for (size_t Width : {size_t{1}, Columns}) {
      const Problem P = Data.shaped(Width, false, 1024);
      const std::string Shape = ", " + std::to_string(Width);
      Trials.push_back(ours("memrewrite" + Shape, byDefault, P, On));
      Trials.push_back({"kept buffers" + Shape, P, keptBuffers(On, P)});
    }
    for (Trial &Each : Trials)
      Each.Run = [Once = Each.Run] {
        for (int Call = 0; Call < Calls; ++Call)
          Once();
      };
    measure(Trials, Runs);
  }

  void shared() const {
    const Arrays Aligned(Bytes, pageAligned), Plain(Bytes, fromMalloc);
    const Arrays Wrapped(Bytes, pageAligned);
    const Problem P = Wrapped.shaped(Columns, false);
    measure({{"in place", P, kernelInPlace(Setup(Selector), P)},
             ours("default", byDefault, Aligned.shaped(Columns, false)),
             ours("host-ptr", withHostPointers, Plain.shaped(Columns, false))},
            3 * Runs);
  }

  void plainC() const {
    const Arrays Data(Bytes, fromMalloc);
    std::vector<Trial> Trials;
    for (bool FOrder : {false, true}) {
      const Problem P = Data.shaped(Columns, FOrder);
      Trials.push_back({named("memrewrite", P), P, inPlainC(P)});
      Trials.push_back(
          atBestSize(named("memcpy loop", P), P,
                     [&](size_t Chunk) { return memcpyLoop(P, Chunk); },
                     {MiB / 64, MiB / 16, MiB / 4, MiB, 4 * MiB}));
    }
    measure(Trials, Runs);
  }

  /// Run it under `taskset` with two CPUs.
  void fewCores() const {
    const Arrays Data(Bytes, fromMalloc);
    std::vector<Trial> Trials;
    for (bool FOrder : {false, true}) {
      const Problem P = Data.shaped(Columns, FOrder);
      Trials.push_back(ours(named("default", P), byDefault, P));
      Trials.push_back(ours(named("buffer", P), withBuffers, P));
    }
    measure(Trials, Runs);
  }

  void hostMemory() const {
    const Arrays Data(Bytes, fromMalloc);
    const Setup On(Selector);
    const double Before = residentBytes();
    measure({ours("C", byDefault, Data.shaped(Columns, false), On),
             ours("F", byDefault, Data.shaped(Columns, true), On)},
            1);
    report("C", "extra_host_bytes", {residentBytes() - Before});
  }

  void huge() const {
    const Setup On(Selector);
    cl_ulong Largest = 0;
    REQUIRE(clGetDeviceInfo(mr_device_id(On.Dev.get()),
                            CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof Largest,
                            &Largest, nullptr));
    const size_t Count = std::max<size_t>(Largest, 4096 * MiB) + 64 * MiB;
    const std::shared_ptr<double> Memory = fromMalloc(Count);
    auto *Data = reinterpret_cast<unsigned char *>(Memory.get());
    inParallel(Count, [&](size_t Begin, size_t End) {
      for (size_t K = Begin; K < End; ++K)
        Data[K] = K % 251;
    });
    const double Before = residentBytes();
    const double Seconds =
        secondsOf([&] { bumpBytes(On.Dev.get(), On.Bump, Count, Data); });
    report("bytes", "extra_host_bytes", {residentBytes() - Before});
    std::atomic<bool> Wrong = false;
    inParallel(Count, [&](size_t Begin, size_t End) {
      for (size_t K = Begin; K < End; ++K)
        if (Data[K] != K % 251 + 1)
          Wrong = true;
    });
    require(Wrong, "the huge array is wrong");
    report("bytes", "bytes", {2.0 * static_cast<double>(Count)});
    report("bytes", "largest_allocation", {static_cast<double>(Largest)});
    report("bytes", "seconds", {Seconds});
  }
};

} // namespace

int main(int Count, char **Words) {
  const std::map<std::string, void (Bench::*)() const> Groups = {
      {"pageable", &Bench::pageable}, {"pinned", &Bench::pinned},
      {"shapes", &Bench::shapes},     {"overlap", &Bench::overlap},
      {"small", &Bench::small},       {"shared", &Bench::shared},
      {"plain-c", &Bench::plainC},    {"two-cores", &Bench::fewCores},
      {"memory", &Bench::hostMemory}, {"huge", &Bench::huge}};
  require(Count != 5 || !Groups.contains(Words[4]),
          "usage: stream DEVICE MIB RUNS GROUP");
  const Bench B{Words[1], std::stoul(Words[2]) * MiB, std::stoi(Words[3])};
  char Name[256] = "";
  REQUIRE(clGetDeviceInfo(mr_device_id(Setup(B.Selector).Dev.get()),
                          CL_DEVICE_NAME, sizeof Name, Name, nullptr));
  printf("%s\n", Name);
  (B.*Groups.at(Words[4]))();
}
