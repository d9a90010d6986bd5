#include "Directives.h"
#include "openacc.h"
#include <numeric>
#include <random>

namespace offloadcc::test {
namespace {

/// A random section of a random array, and the naive list of its bytes.
struct RandomSection {
  std::size_t ElementSize, ArraySize;
  std::vector<offloadcc_dim> Dims;

  RandomSection(std::mt19937 &Random, std::size_t ElementSize)
      : ElementSize(ElementSize), ArraySize(ElementSize),
        Dims(1 + Random() % 5) {
    for (auto Dim = Dims.rbegin(); Dim != Dims.rend(); ++Dim) {
      long Extent = 1 + Random() % 6;
      *Dim = {0, Extent, 1, ArraySize, Extent};
      ArraySize *= Extent;
      if (Random() % 3 == 0)
        continue;
      Dim->start = Random() % Extent;
      Dim->stride = std::array{1, 1, 2, 3, -1, -2}[Random() % 6];
      long Room = Dim->stride > 0 ? Extent - 1 - Dim->start : Dim->start;
      Dim->length = 1 + Random() % (Room / std::abs(Dim->stride) + 1);
    }
  }

  std::vector<std::size_t> offsets() const {
    std::vector<std::size_t> Offsets;
    collect(0, 0, Offsets);
    return Offsets;
  }

  Item of(unsigned Flags, unsigned char *&Pointer) const {
    return section(Flags, Pointer, ElementSize, Dims, &Pointer).from(Pointer);
  }

private:
  void collect(std::size_t Depth, std::size_t At,
               std::vector<std::size_t> &Offsets) const {
    if (Depth == Dims.size()) {
      for (std::size_t Byte = 0; Byte < ElementSize; ++Byte)
        Offsets.push_back(At + Byte);
      return;
    }
    const offloadcc_dim &Dim = Dims[Depth];
    for (long I = 0; I < Dim.length; ++I)
      collect(Depth + 1, At + (Dim.start + I * Dim.stride) * Dim.pitch,
              Offsets);
  }
};

using ByteList = std::vector<unsigned char>;

ByteList randomBytes(std::mt19937 &Random, std::size_t Size) {
  ByteList Result(Size);
  std::ranges::generate(Result, std::ref(Random));
  return Result;
}

std::size_t randomElementSize(std::mt19937 &Random) {
  return std::array{1, 3, 4, 8, 16}[Random() % 5];
}

TEST(Section, UpdatesMoveWhatTheNaiveModelMoves) {
  for (unsigned Seed = 0; Seed < 500; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    RandomSection Part(Random, randomElementSize(Random));
    ByteList Device = randomBytes(Random, Part.ArraySize);
    ByteList Host = Device;
    unsigned char *Pointer = Host.data();
    acc_copyin(Pointer, Host.size());
    std::ranges::generate(Host, std::ref(Random));

    bool IsUpload = Seed % 2;
    ByteList Expected = Host;
    for (std::size_t At : Part.offsets())
      (IsUpload ? Device : Expected)[At] = (IsUpload ? Expected : Device)[At];
    Acc{.Items = {Part.of(IsUpload ? In : Out, Pointer)},
        .Queue = Seed % 4 < 2 ? acc_async_sync : 1}
        .update();
    acc_wait(1);
    ASSERT_EQ(Host, Expected);
    acc_copyout(Pointer, Host.size());
    ASSERT_EQ(Host, Device);
  }
}

TEST(Section, IntoKeepsTheOrderOfElements) {
  for (unsigned Seed = 0; Seed < 500; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    std::size_t ElementSize = randomElementSize(Random);
    RandomSection From(Random, ElementSize), To(Random, ElementSize);
    if (Seed % 5 == 0)
      To = From;
    if (From.offsets().size() > To.offsets().size())
      std::swap(From, To);
    ByteList Source = randomBytes(Random, From.ArraySize);
    ByteList Target = randomBytes(Random, To.ArraySize);
    ByteList Expected = Target;
    std::vector<std::size_t> Reads = From.offsets(), Writes = To.offsets();
    for (std::size_t I = 0; I < Reads.size(); ++I)
      Expected[Writes[I]] = Source[Reads[I]];

    Frame Locals;
    unsigned char *S = Source.data(), *T = Target.data();
    if (Seed % 2) {
      Leo{Locals, {pointee(In | Alloc, T, 0, Target.size())}}.transfer();
      Leo{Locals, {From.of(In, S).into(To.of(0, T))}}.transfer();
      Leo{Locals, {pointee(Out | Free, T, 0, Target.size())}}.transfer();
    } else {
      Leo{Locals, {pointee(In | Alloc, S, 0, Source.size())}}.transfer();
      Leo{Locals, {From.of(Out | Free, S).into(To.of(0, T))}}.transfer();
    }
    ASSERT_EQ(Target, Expected);
  }
}

TEST(Section, LargeCopiesAreSharedOutWithoutLoss) {
  std::vector<int> Host((3 << 20) + 5);
  std::iota(Host.begin(), Host.end(), 0);
  std::vector<int> Expected = Host;
  acc_copyin(Host.data(), Host.size() * sizeof(int));
  std::ranges::fill(Host, -1);
  acc_copyout(Host.data(), Host.size() * sizeof(int));
  EXPECT_TRUE(Host == Expected);
}

TEST(Section, RefusesWhatCannotBeMeant) {
  int A[8] = {};
  int *P = A;
  EXPECT_MISUSE(Acc{{pointee(In, P, 0, -3).named("p[0:n]")}}.enter(),
                "user.c:[0-9]+: offload error: 'p\\[0:n\\]' has a negative "
                "length, -3");
  EXPECT_MISUSE(Acc{{array(In, A, 4, 7)}}.enter(),
                "indices 4 to 10 of a dimension that has 8 elements");
  EXPECT_MISUSE(Acc{{array(In, A, 0, 2, 0)}}.enter(), "stride of 0");
  EXPECT_MISUSE(Acc{{pointee(In, P, 0, INT64_MAX)}}.enter(), "too large");
  EXPECT_MISUSE(Acc{{pointee(0, P, 0, 1L << 50)}}.enter(),
                "out of memory on cpu device 0: 'a' needs");
}

} // namespace
} // namespace offloadcc::test
