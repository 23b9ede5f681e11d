// Awkward but valid C++ around and inside the macros.
//
// RUN: %matrix %s %t --std c++17 --kinds c,auto --on host,discrete --every-level
// RUN: %matrix %s %t.more --std c++17 --kinds buffer,pinned,svm --on discrete
#include "test.h"
#include <array>
#include <complex>
#include <string>
#include <vector>

namespace {

mr_device *Device;

struct Defaulted {
  int Value = 7;
  bool operator==(Defaulted Other) const { return Value == Other.Value; }
};

class Secretive {
public:
  Secretive(int Value = 0) : Value(Value) {}
  bool operator==(Secretive Other) const { return Value == Other.Value; }
  void operator&() const = delete;

private:
  int Value;
};

struct Constant {
  const int Value = 0;
  bool operator==(Constant Other) const { return Value == Other.Value; }
};

enum class Level : char { Low, High };
using Lanes = float __attribute__((vector_size(16)));
typedef int Aligned __attribute__((aligned(4)));

template <class T> void passes(T Value) {
  MR_ARRAY() const std::array<T, 3> From{{Value, Value, Value}};
  MR_ARRAY() std::array<T, 3> To{}, Back{};
  MR_FOR_CHUNKS(C, 3, Device, MR_PER_RUN(2)) {
    MR_COPY(MR_OUT(To, MR_ZEROED), MR_IN(From));
  }
  EXPECT(To == From);

  mr_buffer Held;
  MR_ALLOC(Held, From, Device);
  MR_UPLOAD(Held, From);
  MR_MAP(const T, Mapped, Held, read) {
    EXPECT(Mapped[2] == Value);
  }
  MR_DOWNLOAD(Back, Held);
  EXPECT(Back == From);
  MR_FREE(Held);
}

void attributedElements() {
  MR_ARRAY() Lanes From[2] = {{1}, {2}};
  MR_ARRAY(2) auto *To = new Lanes[2];
  MR_ARRAY() Aligned Total[1] = {3};
  MR_FOR_CHUNKS(C, 2, Device) {
    MR_COPY(MR_OUT(To), MR_IN(From));
    (void)MR_SUM(Total);
  }
  EXPECT(To[1][0] == 2 && Total[0] == 3);
  delete[] To;
}

void volatileElements(MR_ARRAY(2) const volatile int *From) {
  MR_ARRAY(2) volatile int To[2];
  MR_FOR_CHUNKS(C, 2, Device) {
    MR_COPY(MR_OUT(To), MR_IN(From));
  }
  EXPECT(To[1] == From[1]);
}

template <int A, int B> constexpr int Sum = A + B;

void commasAndLambdas() {
  MR_ARRAY(Sum<1, 2>) std::array<char, 2> Pairs[3] = {{1, 2}, {3, 4}, {5, 6}};
  MR_ARRAY() int Out[1][5];
  std::string Raw;
  MR_FOR_CHUNKS(C, Sum<0, 1>, Device, MR_PER_RUN([] { return 1; }())) {
    (void)MR_OUT(Pairs, MR_ZEROED);
    MR_LAUNCH(
        C, KERNEL(Device, take_values), MR_OUT(Out),
        static_cast<unsigned char>(Sum<100, 100>), short{-3},
        [&] {
          // The chunk's rows, "shifted".
          return static_cast<long>(MR_ROWS(Out)) << 32;
        }(),
        1'0.0F / 4, Pair{10, 17});
    Raw = R"(a
 b)";
  }
  EXPECT(Out[0][0] == 200 && Out[0][1] == -3 && Out[0][2] == 1);
  EXPECT(Out[0][3] == 10 && Out[0][4] == 7 && Raw == "a\n b");
  EXPECT(Pairs[0][1] == 0 && Pairs[1][1] == 4);

  mr_buffer Held;
  MR_ALLOC(Held, Pairs, Device);
  MR_UPLOAD(Held, Pairs);
  MR_MAP(std::array<char, 2>, Mapped, Held, read) {
    EXPECT_EQ(Mapped[2][0], 5);
  }
  MR_FREE(Held);
}

struct Pool {
  void free() {}
  void *malloc = nullptr;

  template <class... Values> void fill(Values... Starts) {
    auto Step = [this](auto Start) noexcept {
      MR_FOR_CHUNKS(C, Data.size(), Device, MR_PER_RUN(3)) {
        auto Launch = [&] {
          MR_LAUNCH(C, KERNEL(Device, count_up), MR_OUT(Data),
                    static_cast<int>(C.this_run),
                    static_cast<unsigned>(Start + C.offset));
        };
        if constexpr (sizeof Start == 1)
          continue;
        else
          Launch();
      }
    };
    (Step(Starts), ...);
  }

  MR_ARRAY() std::vector<unsigned> Data = std::vector<unsigned>(5);
};

} // namespace

int main() {
  Device = mr_open(nullptr);
  passes(std::complex<float>(1, 2));
  passes(Defaulted{3});
  passes(Secretive{3});
  passes(Constant{3});
  passes(Level::High);
  passes(true);
  attributedElements();
  const int Two[2] = {1, 2};
  volatileElements(Two);
  commasAndLambdas();
  Pool Members;
  Members.fill('a', 10L);
  EXPECT_EQ(Members.Data[4], 14);
  mr_close(Device);
}
