#include "Directives.h"
#include "openacc.h"

namespace offloadcc::test {
namespace {

template <typename T> T &onDevice(T &Host) {
  return *static_cast<T *>(acc_deviceptr(&Host));
}

class AccData : public testing::Test {
  void SetUp() override { Before = acc_bytesalloc(); }
  void TearDown() override { EXPECT_EQ(acc_bytesalloc(), Before); }

  std::size_t Before = 0;
};

TEST_F(AccData, OnlyTheFirstReferenceCopiesInAndTheLastOut) {
  int A[2] = {1, 2};
  Acc{{array(InOut, A)}}.around([&] {
    A[0] = 5;
    Acc{{array(InOut, A)}}.around([&] { onDevice(A)[1] += onDevice(A)[0]; });
    EXPECT_THAT(A, ElementsAre(5, 2));
  });
  EXPECT_THAT(A, ElementsAre(1, 3));
}

TEST_F(AccData, TheTwoCountsAreSeparate) {
  int A[1] = {1};
  Acc{{array(InOut, A)}}.around([&] {
    acc_delete_finalize(A, sizeof A);
    EXPECT_TRUE(acc_is_present(A, sizeof A));
    acc_copyin(A, sizeof A);
    acc_copyin(A, sizeof A);
    onDevice(A)[0] = 2;
  });
  acc_copyout(A, sizeof A);
  EXPECT_EQ(A[0], 1);
  acc_create(A, sizeof A);
  Acc{{array(Out, A)}, OFFLOADCC_FINALIZE}.exit();
  EXPECT_EQ(A[0], 2);
  EXPECT_FALSE(acc_is_present(A, sizeof A));
}

TEST_F(AccData, ClausesThatNameTheSameDataAllApply) {
  int A[4] = {1, 2, 3, 4};
  Acc{{array(OFFLOADCC_PRESENT, A, 1, 1), array(Out, A, 1, 3),
       array(In, A, 0, 3)}}
      .around([&] {
        for (int &Each : std::span(onDevice(A)).first(3))
          Each *= 10;
        onDevice(A)[3] = 7;
      });
  EXPECT_THAT(A, ElementsAre(1, 20, 30, 7));
}

TEST_F(AccData, ZeroClearsReusedMemory) {
  int A[3] = {1, 2, 3};
  Acc{{array(In, A)}}.around([] {});
  Acc{{array(Out | OFFLOADCC_ZERO, A)}}.around([] {});
  EXPECT_THAT(A, ElementsAre(0, 0, 0));
}

TEST_F(AccData, ASectionKeepsItsIndices) {
  int A[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  int *P = A;
  Acc{{pointee(InOut, P, 5, 2)}}.around([&] {
    EXPECT_FALSE(acc_is_present(A, sizeof(int)));
    Acc{}.run(Kernel([](int *Q) { Q[6] += Q[5]; }, byPointer(P)));
  });
  EXPECT_EQ(A[6], 11);
}

TEST_F(AccData, ABarePointerStandsForItsMapping) {
  int A[4] = {1, 2, 3, 4};
  int *P = A;
  Acc{{pointee(In, P, 2, 2)}}.enter();
  onDevice(A[3]) = 9;
  Acc{{pointee(Out | OFFLOADCC_BARE_POINTER, P, 0, 1)}}.exit();
  EXPECT_THAT(A, ElementsAre(1, 2, 3, 9));
}

TEST_F(AccData, AnImplicitItemUsesThePartThatIsPresent) {
  int A[4] = {1, 2, 3, 4};
  Acc{{array(InOut, A, 0, 2)}}.around([&] {
    Acc{{array(InOut | OFFLOADCC_IMPLICIT, A)}}.run(Kernel(
        [](int (*B)[4]) { (*B)[1] = 0; }, capture(OFFLOADCC_BY_OBJECT, A)));
    EXPECT_EQ(A[1], 2);
  });
  EXPECT_THAT(A, ElementsAre(1, 0, 3, 4));
}

TEST_F(AccData, MembersMappedApartServeAsOneObject) {
  struct Record {
    int A[2], Scale, B[2];
  } S = {{1, 2}, 10, {0, 0}};
  Acc{{array(In, S.A)}}.enter();
  Acc{{array(0, S.B)}}.enter();
  S.A[1] = -1;
  Acc{{object(InOut | OFFLOADCC_IMPLICIT, S)}}.run(
      Kernel([](Record *R) { R->B[0] = R->B[1] = R->A[1] * R->Scale; },
             capture(OFFLOADCC_BY_OBJECT, S)));
  Acc{{array(0, S.A), array(Out, S.B)}}.exit();
  EXPECT_THAT(S.B, ElementsAre(20, 20));
}

struct Holder {
  int Count;
  int *Values;
  int Tail;
};

TEST_F(AccData, AttachedPointersStayEachSidesOwn) {
  int A[2] = {1, 2};
  Holder S = {2, A, 0};
  Acc{{pointee(InOut, S.Values, 0, 2), object(InOut, S)}}.around([&] {
    EXPECT_EQ(onDevice(S).Values, onDevice(A));
    S.Tail = 4;
    Acc{{object(In, S)}}.update();
    onDevice(S).Values[1] = onDevice(S).Tail++;
    Acc{{object(Out, S)}}.update();
    EXPECT_EQ(S.Values, A);
    EXPECT_EQ(S.Tail, 5);
  });
  EXPECT_EQ(S.Values, A);
  EXPECT_THAT(A, ElementsAre(1, 4));
}

TEST_F(AccData, AttachmentsAreCounted) {
  int A[1] = {}, B[1] = {};
  Holder S = {1, A, 0};
  Acc{{object(In, S), array(In, A), array(In, B)}}.around([&] {
    acc_attach(&S.Values);
    acc_attach(&S.Values);
    acc_detach(&S.Values);
    EXPECT_EQ(onDevice(S).Values, onDevice(A));
    S.Values = B;
    acc_attach(&S.Values);
    EXPECT_EQ(onDevice(S).Values, onDevice(B));
    acc_detach(&S.Values);
    EXPECT_EQ(onDevice(S).Values, B);
  });
}

TEST_F(AccData, JaggedRowsAreMappedOneByOne) {
  std::vector<int> First = {1, 2}, Last = {3, 4};
  int *Rows[3] = {First.data(), nullptr, Last.data()};
  int **P = Rows;
  Acc{{jagged(InOut, P, 3, 2)}}.run(Kernel(
      [](int **Q) {
        EXPECT_EQ(Q[1], nullptr);
        std::swap(Q[0][1], Q[2][0]);
      },
      byPointer(P)));
  EXPECT_THAT(First, ElementsAre(1, 3));
  EXPECT_THAT(Last, ElementsAre(2, 4));
  EXPECT_THAT(Rows, ElementsAre(First.data(), nullptr, Last.data()));
}

TEST_F(AccData, RowsOfOneBlockStayContiguous) {
  int Cells[4] = {1, 2, 3, 4};
  int *Rows[2] = {Cells, Cells + 2};
  int **P = Rows;
  Acc{{jagged(In, P, 2, 2)}}.enter();
  Acc{{pointee(OFFLOADCC_PRESENT, Rows[0], 0, 4)}}.run(
      Kernel([](int **Q) { Q[0][3] = Q[1][0]; }, byPointer(P)));
  acc_update_self(Cells, sizeof Cells);
  EXPECT_THAT(Cells, ElementsAre(1, 2, 3, 3));
  Acc{{jagged(0, P, 2, 2)}}.exit();
}

TEST_F(AccData, AFollowedMemberIsAttachedIfItsTargetIsPresent) {
  int A[1] = {1};
  Holder S = {1, A, 0};
  Kernel Region([](Holder *H) { H->Values[0] = 2; },
                capture(OFFLOADCC_BY_OBJECT, S));
  Acc Directive{{object(InOut, S),
                 onlyPointer(OFFLOADCC_FOLLOWED, S.Values).named("s.values")}};
  EXPECT_MISUSE(Directive.run(Region), "follows 's.values', a host pointer");
  Acc{{array(InOut, A)}}.around([&] {
    Directive.run(Region);
    EXPECT_EQ(A[0], 1);
  });
  EXPECT_EQ(A[0], 2);
  EXPECT_EQ(S.Values, A);
}

TEST_F(AccData, AnUnmappedPointerMayBeComparedButNotFollowed) {
  std::vector<int> A(1001), B(1001);
  Acc{}.run(Kernel([](int *Begin, int *End) { EXPECT_EQ(End - Begin, 1000); },
                   byPointer(A.data()), byPointer(A.data() + 1000)));
  EXPECT_MISUSE(
      Acc{}.run(Kernel([](int *, int *Q) { Q[900] = 1; },
                       byPointer(A.data(), "a"), byPointer(B.data(), "b"))),
      "user.c:[0-9]+: offload error: the region follows 'b'");
}

TEST_F(AccData, AClosuresPointersAreTranslated) {
  int A[2] = {1, 2};
  Holder Closure = {5, A + 1, 0};
  Acc{{array(InOut, A)}}.run(Kernel([](Holder *H) { *H->Values += H->Count; },
                                    capture(OFFLOADCC_BY_CLOSURE, Closure)));
  EXPECT_THAT(A, ElementsAre(1, 7));
}

TEST_F(AccData, DeviceMemoryCanBeMappedAndCopied) {
  int A[2] = {1, 2}, B[2] = {};
  auto *Block = static_cast<int *>(acc_malloc(2 * sizeof A));
  acc_memcpy_to_device(Block, A, sizeof A);
  acc_memcpy_device(Block + 2, Block, sizeof A);
  Acc{}.run(Kernel([](int *Q) { ++Q[3]; }, byPointer(Block)));
  acc_map_data(B, Block + 2, sizeof B);
  EXPECT_EQ(acc_hostptr(Block + 3), B + 1);
  acc_copyout(B, sizeof B);
  acc_update_self(B, sizeof B);
  EXPECT_THAT(B, ElementsAre(1, 3));
  acc_unmap_data(B);
  EXPECT_EQ(acc_deviceptr(B), nullptr);
  EXPECT_MISUSE(acc_memcpy_from_device(A, B, 4),
                "acc_memcpy_from_device: .* is not an address on cpu device 0");
  acc_free(Block);
  EXPECT_MISUSE(acc_free(Block), "not a live block");
}

TEST_F(AccData, MisuseNamesTheDataAndBothLines) {
  int A[8] = {};
  EXPECT_MISUSE(Acc{{array(OFFLOADCC_PRESENT, A).named("grid")}}.enter(),
                "'grid' at .*32 bytes.* is not present on cpu device 0");
  EXPECT_MISUSE(Acc{{array(Out, A)}}.update(), "is not present");
  Acc{{array(Out, A)}, OFFLOADCC_IF_PRESENT}.update();
  Acc{{array(OFFLOADCC_NO_CREATE, A)}}.around(
      [&] { EXPECT_FALSE(acc_is_present(A, 1)); });

  Acc Outer{{array(In, A, 0, 4).named("a[0:4]")}};
  Outer.Site = keep(offloadcc_site{OFFLOADCC_ABI_VERSION, 7, "main.c", "f"});
  Outer.around([&] {
    EXPECT_MISUSE(Acc{{array(In, A, 2, 6).named("a[2:6]")}}.enter(),
                  "'a\\[2:6\\]' at .*24 bytes.* is partially present.*\n"
                  "main.c:7: note: 'a\\[0:4\\]' was mapped here, .*16 bytes");
  });
}

TEST_F(AccData, ThreadsShareMappings) {
  int Shared[1] = {3};
  std::vector<std::jthread> Threads;
  Threads.reserve(4);
  for (int T = 0; T < 4; ++T)
    Threads.emplace_back([&] {
      int Own[1] = {};
      Acc Directive{{array(In, Shared), array(InOut, Own)}};
      Kernel Region([](int *From, int *To) { *To += *From; },
                    byPointer(&Shared[0]), byPointer(&Own[0]));
      for (int I = 0; I < 500; ++I)
        Directive.run(Region);
      EXPECT_EQ(Own[0], 1500);
    });
}

TEST(AccManaged, AbsentDataIsUsedWhereItIs) {
  EXPECT_IN_NEW_PROCESS("", {
    int A[1] = {1};
    Acc{{array(In, A)}, OFFLOADCC_MANAGED}.run(
        Kernel([](int *Q) { *Q = 2; }, byPointer(&A[0])));
    acc_update_self(A, sizeof A);
    EXPECT_EQ(A[0], 2);
  });
}

int DeclaredPair[2] = {7, 8};

TEST(AccDeclare, AGlobalStartsFromItsInitialiserOnEachDevice) {
  EXPECT_IN_NEW_PROCESS("", {
    static const offloadcc_site Site = {OFFLOADCC_ABI_VERSION, 1, "user.c", ""};
    Acc{.Items = {array(0, DeclaredPair)}, .Site = &Site}.call(
        offloadcc_acc_declare);
    DeclaredPair[0] = -1;
    onDevice(DeclaredPair)[1] = 0;
    acc_delete_finalize(DeclaredPair, sizeof DeclaredPair);
    EXPECT_THAT(onDevice(DeclaredPair), ElementsAre(7, 0));
    acc_set_device_num(1, acc_device_not_host);
    EXPECT_THAT(onDevice(DeclaredPair), ElementsAre(7, 8));
  });
}

} // namespace
} // namespace offloadcc::test
