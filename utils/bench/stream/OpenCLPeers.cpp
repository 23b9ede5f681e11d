#include "Peers.h"
#include <array>
#include <vector>

namespace {

constexpr const char *Source = R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void scale(global const double *in, global double *out, int rounds,
                  double one) {
  size_t i = get_global_id(0);
  double x = in[i];
  for (int k = 0; k < rounds; k++) x *= one;
  out[i] = 2 * x + 1;
}
kernel void bump(global uchar *bytes) { bytes[get_global_id(0)] += 1; })";

using Buffer = std::shared_ptr<_cl_mem>;
using Queue = std::shared_ptr<_cl_command_queue>;

Buffer newBuffer(const Setup &On, size_t Bytes, cl_mem_flags Flags = 0,
                 const void *Host = nullptr) {
  cl_int Status = 0;
  cl_mem Made =
      clCreateBuffer(mr_context(On.Dev.get()), CL_MEM_READ_WRITE | Flags, Bytes,
                     const_cast<void *>(Host), &Status);
  require(Status, "clCreateBuffer");
  return {Made, clReleaseMemObject};
}

Queue newQueue(const Setup &On) {
  cl_int Status = 0;
  cl_command_queue Made = clCreateCommandQueue(
      mr_context(On.Dev.get()), mr_device_id(On.Dev.get()), 0, &Status);
  require(Status, "clCreateCommandQueue");
  return {Made, clReleaseCommandQueue};
}

void *map(const Queue &Q, const Buffer &Of, size_t Bytes, cl_map_flags Flags) {
  cl_int Status = 0;
  void *Mapped = clEnqueueMapBuffer(Q.get(), Of.get(), CL_TRUE, Flags, 0, Bytes,
                                    0, nullptr, nullptr, &Status);
  require(Status, "clEnqueueMapBuffer");
  return Mapped;
}

void unmap(const Queue &Q, const Buffer &Of, void *Mapped) {
  REQUIRE(
      clEnqueueUnmapMemObject(Q.get(), Of.get(), Mapped, 0, nullptr, nullptr));
  REQUIRE(clFinish(Q.get()));
}

/// The events that a command waits for and makes, if any.
struct Order {
  const cl_event *After = nullptr;
  cl_event *Made = nullptr;

  cl_uint count() const { return After ? 1 : 0; }
};

/// Device room for one chunk of both arrays.
struct Chunk {
  Chunk(const Setup &On, const Problem &P, size_t PerRun)
      : Chunk(On, P, PerRun, newBuffer(On, PerRun * P.Columns * sizeof(double)),
              newBuffer(On, PerRun * P.Columns * sizeof(double))) {}
  Chunk(const Setup &On, const Problem &P, size_t PerRun, Buffer In, Buffer Out)
      : On(On), P(P), PerRun(PerRun), In(std::move(In)), Out(std::move(Out)) {}

  size_t rowsAt(size_t Row) const { return std::min(PerRun, P.Rows - Row); }

  template <typename Flat, typename Rect, typename Element>
  void copy(Flat FlatCall, Rect RectCall, const Queue &Q, const Buffer &Device,
            Element *Host, size_t Row, cl_bool Blocks, Order O) const {
    const size_t Run = rowsAt(Row) * sizeof(double);
    const size_t Origin[] = {0, 0, 0}, Region[] = {Run, P.Columns, 1};
    if (P.FOrder)
      REQUIRE(RectCall(Q.get(), Device.get(), Blocks, Origin, Origin, Region,
                       PerRun * sizeof(double), 0, P.Rows * sizeof(double), 0,
                       Host + Row, O.count(), O.After, O.Made));
    else
      REQUIRE(FlatCall(Q.get(), Device.get(), Blocks, 0, Run * P.Columns,
                       Host + Row * P.Columns, O.count(), O.After, O.Made));
  }

  void write(const Queue &Q, size_t Row, cl_bool Blocks, Order O = {}) const {
    copy(clEnqueueWriteBuffer, clEnqueueWriteBufferRect, Q, In, P.In, Row,
         Blocks, O);
  }
  void read(const Queue &Q, size_t Row, cl_bool Blocks, Order O = {}) const {
    copy(clEnqueueReadBuffer, clEnqueueReadBufferRect, Q, Out, P.Out, Row,
         Blocks, O);
  }

  void launch(const Queue &Q, size_t Row, Order O = {}) const {
    const cl_mem Handles[] = {In.get(), Out.get()};
    const double One = 1;
    const size_t Items = (P.FOrder ? PerRun : rowsAt(Row)) * P.Columns;
    REQUIRE(clSetKernelArg(On.Scale, 0, sizeof(cl_mem), &Handles[0]));
    REQUIRE(clSetKernelArg(On.Scale, 1, sizeof(cl_mem), &Handles[1]));
    REQUIRE(clSetKernelArg(On.Scale, 2, sizeof P.Rounds, &P.Rounds));
    REQUIRE(clSetKernelArg(On.Scale, 3, sizeof One, &One));
    REQUIRE(clEnqueueNDRangeKernel(Q.get(), On.Scale, 1, nullptr, &Items,
                                   nullptr, O.count(), O.After, O.Made));
  }

  Setup On;
  Problem P;
  size_t PerRun;
  Buffer In, Out;
};

} // namespace

Setup::Setup(const char *Selector)
    : Dev(mr_open(Selector), mr_close),
      Scale(mr_kernel(Dev.get(), Source, "scale", "")),
      Bump(mr_kernel(Dev.get(), Source, "bump", "")) {}

std::shared_ptr<double> driverPinned(const Setup &On, size_t Bytes) {
  Queue Q = newQueue(On);
  Buffer Pinned = newBuffer(On, Bytes, CL_MEM_ALLOC_HOST_PTR);
  void *Mapped = map(Q, Pinned, Bytes, CL_MAP_READ | CL_MAP_WRITE);
  return {static_cast<double *>(Mapped),
          [=](double *) { unmap(Q, Pinned, Mapped); }};
}

Contender linkAlone(const Setup &On, const Problem &P) {
  return [All = Chunk(On, P, P.Rows), Up = newQueue(On), Down = newQueue(On)] {
    All.write(Up, 0, CL_FALSE);
    All.read(Down, 0, CL_FALSE);
    REQUIRE(clFlush(Up.get()));
    REQUIRE(clFinish(Down.get()));
    REQUIRE(clFinish(Up.get()));
  };
}

Contender kernelAlone(const Setup &On, const Problem &P) {
  const Chunk All(On, P, P.Rows);
  const Queue Q = newQueue(On);
  All.write(Q, 0, CL_TRUE);
  return [=] {
    All.launch(Q, 0);
    REQUIRE(clFinish(Q.get()));
  };
}

Contender kernelInPlace(const Setup &On, const Problem &P) {
  const Chunk All(On, P, P.Rows,
                  newBuffer(On, P.bytes(), CL_MEM_USE_HOST_PTR, P.In),
                  newBuffer(On, P.bytes(), CL_MEM_USE_HOST_PTR, P.Out));
  return [=, Q = newQueue(On)] {
    All.launch(Q, 0);
    unmap(Q, All.Out, map(Q, All.Out, P.bytes(), CL_MAP_READ));
  };
}

Contender classicLoop(const Setup &On, const Problem &P, size_t ChunkBytes) {
  return [C = Chunk(On, P, P.rowsIn(ChunkBytes)), Q = newQueue(On)] {
    for (size_t Row = 0; Row < C.P.Rows; Row += C.PerRun) {
      C.write(Q, Row, CL_TRUE);
      C.launch(Q, Row);
      C.read(Q, Row, CL_TRUE);
    }
  };
}

Contender keptBuffers(const Setup &On, const Problem &P) {
  return [C = Chunk(On, P, P.Rows), Q = newQueue(On)] {
    C.write(Q, 0, CL_FALSE);
    C.launch(Q, 0);
    C.read(Q, 0, CL_TRUE);
  };
}

Contender pipelinedLoop(const Setup &On, const Problem &P, size_t ChunkBytes) {
  constexpr size_t Depth = 4;
  const size_t PerRun = P.rowsIn(ChunkBytes);
  std::vector<Chunk> Ring;
  for (size_t K = 0; K < Depth; ++K)
    Ring.emplace_back(On, P, PerRun);
  return [=, Up = newQueue(On), Run = newQueue(On), Down = newQueue(On)] {
    std::array<cl_event, Depth> Landed{};
    auto Retire = [](cl_event &Event) {
      if (Event) {
        REQUIRE(clWaitForEvents(1, &Event));
        REQUIRE(clReleaseEvent(Event));
      }
    };
    for (size_t Row = 0, K = 0; Row < P.Rows;
         Row += PerRun, K = (K + 1) % Depth) {
      Retire(Landed[K]);
      cl_event Sent = nullptr, Ran = nullptr;
      Ring[K].write(Up, Row, CL_FALSE, {nullptr, &Sent});
      REQUIRE(clFlush(Up.get()));
      Ring[K].launch(Run, Row, {&Sent, &Ran});
      REQUIRE(clFlush(Run.get()));
      Ring[K].read(Down, Row, CL_FALSE, {&Ran, &Landed[K]});
      REQUIRE(clFlush(Down.get()));
      REQUIRE(clReleaseEvent(Sent));
      REQUIRE(clReleaseEvent(Ran));
    }
    for (cl_event &Event : Landed)
      Retire(Event);
  };
}
