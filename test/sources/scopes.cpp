// Namespaces, inherited members, templates and lambdas.
//
// RUN: %matrix %s %t %{both-languages} --std c++14
#include "test.h"

#include <array>
#include <vector>

namespace shapes {
constexpr size_t Width = 3;
template <size_t A, size_t B> struct Sum {
  static constexpr size_t Value = A + B;
};
MR_ARRAY(4, Width) unsigned *Table;

template <class T> struct Rows {
  size_t Count = 4;
  MR_ARRAY(Count, Sum<1, 2>::Value) std::vector<T> Data = std::vector<T>(12);
};
} // namespace shapes

namespace {

// The extent of Table means shapes::Width, not this.
constexpr size_t Width = 1;

template <class T> struct Loader : shapes::Rows<T> {
  void load(mr_device *Dev, MR_ARRAY(4, 3) const T *From) {
    MR_FOR_CHUNKS(C, this->Count, Dev, MR_PER_RUN(3)) {
      MR_COPY(MR_OUT(this->Data), MR_IN(From));
    }
  }
};

struct Publisher : Loader<unsigned> {
  void publish(mr_device *Dev) const {
    auto Send = [&](auto Step) {
      MR_FOR_CHUNKS(C, Count, Dev, MR_PER_RUN(Step)) {
        MR_COPY(MR_OUT(shapes::Table), MR_IN(Data));
      }
    };
    Send(Width);
    Send(3);
  }
};

} // namespace

int main() {
  mr_device *Dev = mr_open(nullptr);
  std::array<unsigned, 12> Samples;
  fill_samples(Samples.data(), 12);
  shapes::Table = new_blank(12);
  Publisher Chain;
  Chain.load(Dev, Samples.data());
  Chain.publish(Dev);
  FOR(K, 12) {
    EXPECT_EQ(shapes::Table[K], sample(K));
  }
  release(shapes::Table);

  using Pair = std::array<char, 2>;
  std::vector<Pair> Pairs(12, Pair{{'a', 'b'}});
  Loader<Pair> Other;
  Other.load(Dev, Pairs.data());
  EXPECT(Other.Data == Pairs);
  mr_close(Dev);
}
