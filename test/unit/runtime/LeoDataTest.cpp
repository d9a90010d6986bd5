#include "Directives.h"
#include "intel/offload.h"

namespace offloadcc::test {
namespace {

class LeoData : public testing::Test {
protected:
  Frame Locals;
};

TEST_F(LeoData, ALocalPersistsWithinItsFrame) {
  int A[3] = {1, 2, 3};
  Leo{Locals, {array(In, A)}}.run(
      Kernel([](int (*B)[3]) { (*B)[2] = 9; }, local(A)));
  A[0] = A[1] = 5;
  Leo{Locals, {array(In, A, 0, 1)}}.transfer();
  Leo{Locals, {array(Out, A)}}.transfer();
  EXPECT_THAT(A, ElementsAre(5, 2, 9));
  Leo{Frame(), {array(Out, A)}}.transfer();
  EXPECT_THAT(A, ElementsAre(0, 0, 0));
}

TEST_F(LeoData, AStaticStartsFromItsInitialiserOnEachDevice) {
  static int Count = 40;
  Count = -1;
  Leo{Frame()}.run(
      Kernel([](int *N) { ++*N; }, capture(OFFLOADCC_BY_STATIC, Count)));
  Item Fetch = object(Out, Count).from(Count, OFFLOADCC_STATIC);
  Leo{Locals, {Fetch}}.transfer();
  EXPECT_EQ(Count, 41);
  Leo{.Locals = Locals, .Items = {Fetch}, .Device = 3}.transfer();
  EXPECT_EQ(Count, 40);
}

TEST_F(LeoData, ABufferIsZeroAroundItsSection) {
  std::vector<int> Host(200, 7);
  int *P = Host.data();
  Leo{Locals, {pointee(In | Once, P, 0, 200)}}.transfer();
  Leo{Locals, {pointee(In | Once, P, 100, 36)}}.run(Kernel(
      [&](int **Q) {
        for (int I = 0; I < 200; ++I)
          EXPECT_EQ((*Q)[I], I >= 100 && I < 136 ? 7 : 0) << I;
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(*Q) % 4096,
                  reinterpret_cast<std::uintptr_t>(P) % 4096);
      },
      local(P)));
}

TEST_F(LeoData, BuffersAreCountedButCopiesAlwaysHappen) {
  int A[8] = {};
  int *P = A, *Inner = A + 4;
  Leo{Locals, {pointee(In | Alloc, P, 0, 8)}}.transfer();
  A[5] = 3;
  Leo{Locals, {pointee(In | Once, Inner, 0, 2)}}.transfer();
  Leo{Locals, {pointee(In, Inner, 0, 0)}}.run(
      Kernel([](int **Q) { (*Q)[0] = (*Q)[1] + 1; }, local(Inner)));
  Leo{Locals, {pointee(Out | Free, P, 0, 8)}}.transfer();
  EXPECT_THAT(A, ElementsAre(0, 0, 0, 0, 4, 3, 0, 0));
  EXPECT_MISUSE((Leo{Locals, {pointee(In, P, 0, 0).named("p")}}.transfer()),
                "cannot find data associated with pointer variable 'p'");
}

TEST_F(LeoData, NocopyLeavesTheDevicesPointerAlone) {
  int *P = nullptr, Result = 0;
  Leo{Locals, {pointee(0, P, 0, 1)}}.run(
      Kernel([](int **Q) { *Q = new int(6); }, local(P)));
  Leo{Locals, {pointee(0, P, 0, 1), object(Out, Result)}}.run(Kernel(
      [](int **Q, int *R) {
        *R = **Q;
        delete *Q;
      },
      local(P), local(Result)));
  EXPECT_EQ(Result, 6);
  EXPECT_EQ(P, nullptr);
}

TEST_F(LeoData, AMemberIsSetInTheDevicesObjectOnly) {
  int A[1] = {1};
  struct Pair {
    int *P, Step;
  } S = {A, 2};
  Leo{Locals, {pointee(In | Alloc, S.P, 0, 1).from(S), object(InOut, S)}}.run(
      Kernel([](Pair *T) { *T->P += T->Step++; }, local(S)));
  Leo{Locals, {object(InOut, S)}}.run(
      Kernel([](Pair *T) { *T->P += T->Step; }, local(S)));
  EXPECT_EQ(S.P, A);
  EXPECT_EQ(A[0], 1);
  Leo{Locals, {pointee(Out | Free, S.P, 0, 1).from(S)}}.transfer();
  EXPECT_EQ(A[0], 6);
}

TEST_F(LeoData, AnArrayOfPointersGetsDeviceRows) {
  int First[2] = {1, 2}, Second[2] = {3, 4};
  int *Rows[2] = {First, Second};
  int **P = Rows;
  Leo{Locals, {jagged(InOut | Once, P, 2, 2)}}.run(Kernel(
      [&](int ***Q) {
        EXPECT_NE((*Q)[0], First);
        (*Q)[0][0] = (*Q)[1][1];
      },
      local(P)));
  EXPECT_THAT(First, ElementsAre(4, 2));
  EXPECT_THAT(Rows, ElementsAre(First, Second));
}

TEST_F(LeoData, AllocAndAlignPlaceTheBuffer) {
  alignas(64) int A[64] = {};
  int *P = A + 1;
  A[11] = 5;
  Leo{Locals,
      {pointee(In | Once, P, 10, 2).alloc(pointee(0, P, 8, 8)).align(8192)}}
      .run(Kernel(
          [](int **Q) {
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(*Q + 8) % 8192, 0U);
            EXPECT_EQ((*Q)[10], 5);
          },
          local(P)));
  EXPECT_MISUSE(
      (Leo{Locals, {pointee(In | Once, P, 0, 1).align(24)}}.transfer()),
      "align\\(24\\) of 'a' is not a power of two");
}

TEST_F(LeoData, AStringTravelsWithItsTerminator) {
  char Text[] = "knights";
  char *P = Text;
  Leo{Locals, {pointee(In | Once | OFFLOADCC_STRING, P, 0, 1)}}.run(
      Kernel([](char **Q) { EXPECT_STREQ(*Q, "knights"); }, local(P)));
}

TEST_F(LeoData, TargetptrGivesTheHostADeviceAddress) {
  constexpr unsigned Target = OFFLOADCC_TARGETPTR;
  int A[2] = {1, 2}, *P = nullptr;
  Leo{Locals, {pointee(Alloc | Target, P, 0, 4)}}.transfer();
  ASSERT_NE(P, nullptr);
  Leo{Locals, {array(In | Target, A).into(pointee(0, P, 2, 2))}}.run(
      Kernel([](int **Q) { (*Q)[1] = (*Q)[3] + 5; }, local(P)));
  Leo{Locals, {pointee(Out | Free | Target, P, 0, 2).into(array(0, A))}}
      .transfer();
  EXPECT_THAT(A, ElementsAre(0, 7));
  EXPECT_MISUSE((Leo{Locals, {pointee(Free | Target, P, 0, 2)}}.transfer()),
                "cannot find data");
}

TEST_F(LeoData, PreallocatedRegistersWhatTheRegionMade) {
  constexpr unsigned Own = OFFLOADCC_TARGETPTR | OFFLOADCC_PREALLOCATED;
  int A[2] = {}, *P = nullptr;
  Leo{Locals, {pointee(Out | Alloc | Own, P, 0, 2).into(array(0, A))}}.run(
      Kernel([](int **Q) { *Q = new int[2]{8, 9}; }, local(P)));
  EXPECT_THAT(A, ElementsAre(8, 9));
  Leo{Locals, {pointee(Free | Own, P, 0, 2)}}.run(
      Kernel([](int **Q) { delete[] *Q; }, local(P)));
}

TEST_F(LeoData, MisuseNamesTheDataAndBothLines) {
  int A[8] = {}, Small[2] = {};
  int *P = A;
  Leo{Locals, {pointee(Alloc, P, 0, 4).named("p")}}.transfer();
  EXPECT_MISUSE((Leo{Locals, {pointee(In | Once, P, 0, 8)}}.transfer()),
                "allocation of 'a' at .*32 bytes.* overlaps with existing "
                "allocation\nuser.c:[0-9]+: note: 'p' was mapped here");
  EXPECT_MISUSE((Leo{Locals, {pointee(In, P, 2, 4)}}.transfer()),
                "not subset of existing allocation");
  EXPECT_MISUSE((Leo{Locals, {array(In, A).into(array(0, Small))}}.transfer()),
                "size of the source 'a', 32 bytes, differs");
  EXPECT_MISUSE((Leo{.Locals = Locals, .Device = -2}.transfer()),
                "greater than or equal to -1");
  Leo{Locals, {pointee(Free, P, 0, 4)}}.transfer();
}

TEST_F(LeoData, StatusCountsBytesAndAbsorbsLackOfMemory) {
  int A[4] = {};
  int *P = A, *Huge = A + 4;
  _Offload_status Status = OFFLOAD_STATUS_INITIALIZER;
  Leo{Locals, {array(In, A), pointee(Out | Once, P, 0, 1)}, 0, 1, &Status}
      .transfer();
  EXPECT_THAT(Status, testing::FieldsAre(OFFLOAD_SUCCESS, 1, 16, 4));

  Leo{Locals,
      {pointee(Alloc, P, 0, 4), pointee(Alloc, Huge, 0, 1L << 50)},
      0,
      0,
      &Status}
      .run(Kernel([] { ADD_FAILURE(); }));
  EXPECT_EQ(Status.result, OFFLOAD_OUT_OF_MEMORY);
  EXPECT_MISUSE((Leo{Locals, {pointee(In, P, 0, 4)}}.transfer()),
                "cannot find");
}

} // namespace
} // namespace offloadcc::test
