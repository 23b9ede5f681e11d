// Loops in C++: containers, classes, templates, lambdas and exceptions.
//
// RUN: %matrix %s %t --kinds c,auto --std c++20 --on host,pocl,discrete,oclgrind
// RUN: %matrix %s %t.11 --kinds host-ptr --orders F --on pocl,discrete
// RUN: FileCheck %s < %t/auto.C.text
#include "errors.h"
#include <array>
#include <vector>
#if __cplusplus >= 202002L
#include <span>
#endif

namespace {

mr_device *Device;

std::vector<unsigned> samples(size_t Count) {
  std::vector<unsigned> Values(Count);
  fill_samples(Values.data(), Count);
  return Values;
}

/// Has no size(), so its extents must be written.
struct Handle {
  unsigned *Memory;
  unsigned *data() const { return Memory; }
};

#if __cplusplus >= 202002L
using Span = std::span<unsigned>;
#else
struct Span {
  unsigned *First;
  size_t Count;
  unsigned *data() const { return First; }
  size_t size() const { return Count; }
};
#endif

// CHECK-LABEL: void containers(
// CHECK: const mr_guard loop_guard{&loop};
// CHECK: From_shape[] = {static_cast<size_t>(From.size())};
// CHECK-NEXT: mr_bind_const(loop, "From", mr_in, mr_auto, From.data(),
void containers(MR_ARRAY() const std::vector<unsigned> &From) {
  MR_ARRAY() std::array<unsigned, 10> Fixed{};
  std::vector<unsigned> Behind(10);
  MR_ARRAY(From.size()) Handle Custom{Behind.data()};
  MR_FOR_CHUNKS(C, From.size(), Device, MR_PER_RUN(4)) {
    MR_COPY(MR_OUT(Fixed), MR_IN(From));
    MR_COPY(MR_OUT(Custom), MR_IN(From));
  }
  EXPECT(holds_samples(Fixed.data(), 0, 10, 1, 0));
  EXPECT(Behind == From);

  MR_ARRAY() Span Tail{Behind.data() + 3, 7};
  MR_FOR_CHUNKS(C, Tail.size(), Device, MR_PER_RUN(4)) {
    MR_LAUNCH(C, KERNEL(Device, twice_plus), MR_IN(Tail), MR_OUT(Tail),
              static_cast<int>(C.this_run), 0U);
  }
  EXPECT(holds_samples(Behind.data(), 0, 3, 1, 0));
  EXPECT(holds_samples(Behind.data(), 3, 10, 2, 0));
}

template <class T, size_t Columns> class Grid {
public:
  explicit Grid(size_t Rows) : Rows(Rows), Cells(Rows * Columns) {}

  void assign(const Grid &Other) {
    MR_FOR_CHUNKS(C, Rows, Device, MR_PER_RUN(4)) {
      MR_COPY(MR_OUT(this->Cells), MR_IN(Other.Cells));
    }
  }

  size_t Rows;
  MR_ARRAY(Rows, Columns) std::vector<T> Cells;
};

template <class T, size_t Columns> void oneRewriteServesEachInstance() {
  Grid<T, Columns> From(9), To(9);
  FOR(K, 9 * Columns) {
    From.Cells[K] = static_cast<T>(sample(K));
  }
  To.assign(From);
  EXPECT(To.Cells == From.Cells);
}

void lambdas() {
  MR_ARRAY() std::vector<unsigned> Data = samples(10);
  auto Step = [&](unsigned Addend) {
    MR_FOR_CHUNKS(C, Data.size(), Device, MR_PER_RUN(4)) {
      auto Rows = [&] { return static_cast<int>(C.this_run); };
      MR_LAUNCH(C, KERNEL(Device, twice_plus), MR_IN(Data), MR_OUT(Data),
                Rows(), Addend);
    }
  };
  Step(1);
  Step(5);
  EXPECT(holds_samples(Data.data(), 0, 10, 4, 7));
}

void shapeMustFitTheContainer(size_t Rows) {
  MR_ARRAY(Rows, 2) std::vector<unsigned> Short(2 * Rows - 1);
  RECORD_ERRORS(Device);
  MR_FOR_CHUNKS(C, Rows, Device) {
    (void)MR_OUT(Short, MR_ZEROED);
  }
  EXPECT_ERROR("Short: ");
}

// The budget holds one loop's chunks, so a leak would stop the next loop.
void exceptionsLeaveNothingBehind() {
  MR_ARRAY() const std::vector<unsigned> In = samples(200);
  mr_set_budget(Device, sizeof(unsigned) * 8 * 2 * 4);
  for (size_t Last : {size_t{0}, size_t{48}, size_t{192}, size_t{200}}) {
    MR_ARRAY() std::vector<unsigned> Out(200, BLANK);
    bool Caught = false;
    try {
      MR_FOR_CHUNKS(C, 200, Device, MR_PER_RUN(8)) {
        MR_COPY(MR_OUT(Out), MR_IN(In));
        if (C.offset == Last)
          throw C.offset;
      }
    } catch (size_t Offset) {
      Caught = Offset == Last;
    }
    EXPECT_EQ(Caught, Last < 200);
    for (size_t I = Last + 8; I < 200; ++I)
      EXPECT_EQ(Out[I], BLANK);
    EXPECT(Caught || Out == In);
  }
  EXPECT_NO_ERROR();
}

void nullIsAnAbsentBuffer() {
  MR_ARRAY() unsigned Out[1] = {7};
  MR_FOR_CHUNKS(C, 1, Device) {
    MR_LAUNCH(C, KERNEL(Device, add_to), NULL, MR_INOUT(Out), 0);
  }
  EXPECT_EQ(Out[0], 7);
}

} // namespace

int main() {
  Device = mr_open(nullptr);
  containers(samples(10));
  oneRewriteServesEachInstance<char, 3>();
  oneRewriteServesEachInstance<double, 5>();
  lambdas();
  nullIsAnAbsentBuffer();
  shapeMustFitTheContainer(5);
  exceptionsLeaveNothingBehind();
  mr_close(Device);
}
