#include "Directives.h"
#include "openacc.h"
#include <numeric>
#include <random>

namespace offloadcc::test {
namespace {

/// for (i = Begin; i < End; ++i) To[i * Step] += From[i - Halo] + From[i + Halo]
struct Stencil {
  long Begin, End, Step, Halo;

  void runSerially(const int *From, int *To, long First, long Limit) const {
    for (long I = First; I < Limit; ++I)
      To[I * Step] += From[I - Halo] + From[I + Halo];
  }

  /// Returns the number of launches.
  template <typename Directive>
  int run(const Directive &Region, int *&From, int *&To) const {
    std::atomic<int> Launches = 0;
    auto Body = [&](int *A, int *B, const char *First, const char *Limit) {
      ++Launches;
      runSerially(A, B, reinterpret_cast<long>(First),
                  reinterpret_cast<long>(Limit));
    };
    Capture<char> First{capture(OFFLOADCC_BY_VALUE, Begin).Raw};
    Capture<char> Limit{capture(OFFLOADCC_BY_VALUE, End).Raw};
    Kernel ForAcc(Body, byPointer(From), byPointer(To), First, Limit);
    Kernel ForLeo(
        [&](int **A, int **B, char *F, char *L) { Body(*A, *B, F, L); },
        local(From), local(To), First, Limit);
    offloadcc_footprint Footprints[] = {{From, sizeof(int), -Halo, Halo, 1},
                                        {To, sizeof(int), 0, 0, Step}};
    offloadcc_pipeline Pipeline = {Begin, End, Footprints, 2, 3};
    Kernel &Chosen = std::is_same_v<Directive, Acc> ? ForAcc : ForLeo;
    Chosen.Raw.pipeline = &Pipeline;
    Region.run(Chosen);
    return Launches;
  }
};

TEST(Tiling, GivesTheSameResultsOnADeviceTooSmallForTheData) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("OFFLOADCC_CPU_MEMORY", "128K", true);
    for (unsigned Seed = 0; Seed < 40; ++Seed) {
      std::mt19937 Random(Seed);
      long Size = 60000 + Random() % 1000, Halo = Random() % 4;
      Stencil Loop{Halo + static_cast<long>(Random() % 50),
                   Size - Halo - static_cast<long>(Random() % 50),
                   1 + static_cast<long>(Random() % 3), Halo};
      std::vector<int> Source(Size), Result(Size * Loop.Step, 7);
      std::iota(Source.begin(), Source.end(), Seed);
      bool IsSent = Seed & 1, IsLeo = Seed & 2;
      std::vector<int> Expected(Result.size(), IsSent ? 7 : 0);
      Loop.runSerially(Source.data(), Expected.data(), Loop.Begin, Loop.End);

      int *From = Source.data(), *To = Result.data();
      unsigned Kept = IsLeo ? Once : 0;
      unsigned Start = IsSent ? In : IsLeo ? 0 : OFFLOADCC_ZERO;
      std::vector Items = {pointee(In | Kept, From, 0, Size),
                           pointee(Start | Out | Kept, To, 0, Result.size())};
      EXPECT_GT(IsLeo ? Loop.run(Leo{Frame(), Items}, From, To)
                      : Loop.run(Acc{Items}, From, To),
                8);
      EXPECT_TRUE(Result == Expected);
    }
  });
}

TEST(Tiling, LeavesAloneWhatIsPresentSmallOrAliased) {
  constexpr long Size = 5 << 20;
  std::vector<int> Source(Size, 1), Result(Size, 0);
  int *From = Source.data(), *To = Result.data();
  Stencil Loop{1, Size - 1, 1, 1};
  Acc Region{{pointee(In, From, 0, Size), pointee(InOut, To, 0, Size)}};
  EXPECT_GT(Loop.run(Region, From, To), 1);
  Region.around([&] { EXPECT_EQ(Loop.run(Region, From, To), 1); });

  Acc{{pointee(In, From, 0, Size)}}.around([&] {
    Source[Size / 2] = 100;
    EXPECT_GT(Loop.run(Region, From, To), 1);
  });
  EXPECT_EQ(Result[Size / 2 + 1], 6);

  EXPECT_EQ((Stencil{1, 999, 1, 1}.run(
                Acc{{pointee(In, From, 0, 1000), pointee(InOut, To, 0, 1000)}},
                From, To)),
            1);
  From = To + 2;
  Loop.End = Size - 4;
  std::ranges::fill(Result, 0);
  EXPECT_EQ(Loop.run(Acc{{pointee(In, From, 0, Size - 2),
                          pointee(InOut, To, 0, Size)}},
                     From, To),
            1);
}

} // namespace
} // namespace offloadcc::test
