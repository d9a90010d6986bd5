#include "Directives.h"
#include "openacc.h"
#include <csignal>
#include <set>

namespace offloadcc::test {
namespace {

TEST(AccGangs, EachRequestedGangRunsOnceAndOneIsLast) {
  std::mutex Lock;
  std::multiset<long> Seen;
  long Total = 0;
  Kernel Region(
      [&](long *Scratch) {
        const offloadcc_gang_place &Place = *offloadcc_current_gang();
        EXPECT_THAT(Place.count, ElementsAre(5, 3, 2));
        long Rank = Place.index[0] + 5 * (Place.index[1] + 3 * Place.index[2]);
        Scratch[Rank] = Rank;
        if (offloadcc_current_gang_is_last())
          for (long Each : std::span(Scratch, 30))
            Total += Each;
        std::scoped_lock Guard(Lock);
        Seen.insert(Rank);
      },
      Capture<long>{{OFFLOADCC_BY_SCRATCH, "sum", nullptr, sizeof(long)}});
  std::ranges::copy(std::array{5, 3, 2}, Region.Raw.gangs);
  for (int Round = 0; Round < 200; ++Round)
    Acc{}.run(Region);
  EXPECT_EQ(Total, 200 * 29 * 30 / 2);
  for (long Rank = 0; Rank < 30; ++Rank)
    EXPECT_EQ(Seen.count(Rank), 200U);
}

TEST(AccGangs, TheDefaultCountSuitsTheWork) {
  auto GangsFor = [](unsigned Levels, long Iterations, long Cost) {
    std::atomic<long> Count = 0;
    Kernel Region([&] { ++Count; });
    Region.Raw.levels = Levels;
    Region.Raw.iterations = Iterations;
    Region.Raw.cost = Cost;
    Acc{}.run(Region);
    return Count.load();
  };
  EXPECT_EQ(GangsFor(OFFLOADCC_VECTOR, 1 << 20, 10), 1);
  EXPECT_EQ(GangsFor(OFFLOADCC_GANG, 1024, 4), 1);
  EXPECT_EQ(GangsFor(OFFLOADCC_GANG, 3, 0), 3);
  EXPECT_EQ(GangsFor(OFFLOADCC_GANG, 0, 0), 4);
  EXPECT_GE(GangsFor(OFFLOADCC_GANG, 1 << 20, 10), 4);
}

TEST(AccGangs, RunAtTheSameTime) {
  std::atomic<int> Arrived = 0;
  Kernel Region([&] {
    for (++Arrived; Arrived < 4;)
      std::this_thread::yield();
  });
  Region.Raw.gangs[0] = 4;
  Acc{}.run(Region);
  EXPECT_EQ(Arrived, 4);
}

TEST(AccGangs, ANegativeCountIsRefused) {
  Kernel Region([] {});
  Region.Raw.gangs[0] = -2;
  EXPECT_MISUSE(Acc{}.run(Region), "num_gangs is -2");
}

TEST(AccGangs, ACrashNamesTheRegion) {
  EXPECT_DEATH(Acc{}.run(Kernel([] { raise(SIGILL); })),
               "user.c:[0-9]+: offload error: the region on device 0 was "
               "terminated by signal 4");
}

TEST(AccQueues, RunBesideTheHostAndEachOther) {
  Gate Hold;
  int Order = 0;
  Acc{.Queue = 1}.run(Kernel([&] {
    Hold.pass();
    Order = 1;
  }));
  Acc{.Queue = 2}.run(Kernel([] {}));
  Acc{.Queue = 3, .Waits = {1}}.run(Kernel([&] { Order *= 5; }));
  int Queues[] = {1, acc_async_sync, 2};
  EXPECT_EQ(acc_wait_any(3, Queues), 2);
  EXPECT_FALSE(acc_async_test(1));
  EXPECT_FALSE(acc_async_test(3));
  Hold.open();
  acc_wait(3);
  EXPECT_EQ(Order, 5);
  EXPECT_TRUE(acc_async_test_all());
}

TEST(AccQueues, CopiesAndCapturesKeepTheirOrder) {
  Gate Hold;
  int A[1] = {1}, Factor[8] = {2};
  Acc{.Queue = 1}.run(Kernel([&] { Hold.pass(); }));
  for (int Round = 0; Round < 3; ++Round, ++Factor[0])
    Acc{.Items = {array(InOut, A)}, .Queue = 1}.run(
        Kernel([](int *Q, int (*By)[8]) { *Q *= **By; }, byPointer(&A[0]),
               capture(OFFLOADCC_BY_COPY, Factor)));
  EXPECT_FALSE(acc_is_present(A, sizeof A));
  EXPECT_EQ(A[0], 1);
  Hold.open();
  acc_wait_all();
  EXPECT_EQ(A[0], 2 * 3 * 4);
}

TEST(AccQueues, TheEndOfADataRegionWaitsForItsUsers) {
  int A[1] = {1};
  Acc{{array(InOut, A)}}.around([&] {
    Acc{.Queue = 7}.run(Kernel(
        [](int *Q) {
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
          *Q = 2;
        },
        byPointer(&A[0])));
  });
  EXPECT_EQ(A[0], 2);
}

TEST(AccQueues, AnyNumberOfThemWorks) {
  std::vector<int> Done(300);
  for (int Id = 0; Id < 300; ++Id)
    Acc{.Queue = Id * 7}.run(Kernel([&Done, Id] { Done[Id] = 1; }));
  for (int Id = 0; Id < 300; ++Id) {
    acc_wait(Id * 7);
    EXPECT_EQ(Done[Id], 1);
  }
  EXPECT_MISUSE(acc_wait(-9), "acc_wait: offload error: -9 is not a valid");
}

TEST(AccQueues, TheDefaultCanBeChanged) {
  Gate Hold;
  acc_set_default_async(4);
  Acc{.Queue = acc_async_noval}.run(Kernel([&] { Hold.pass(); }));
  EXPECT_FALSE(acc_async_test(4));
  Hold.open();
  acc_wait(4);
  acc_set_default_async(acc_async_default);
  EXPECT_EQ(acc_get_default_async(), 0);
}

TEST(AccDevices, EachHasItsOwnData) {
  int A[1] = {1}, B[1] = {0};
  acc_copyin(A, sizeof A);
  acc_set_device_num(1, acc_device_cpu);
  EXPECT_FALSE(acc_is_present(A, sizeof A));
  acc_create(B, sizeof B);
  acc_memcpy_d2d(B, A, sizeof A, 1, 0);
  std::jthread([&] { acc_copyout(B, sizeof B); }).join();
  EXPECT_EQ(B[0], 1);
  acc_set_device_num(0, acc_device_cpu);
  acc_shutdown(acc_device_cpu);
  EXPECT_FALSE(acc_is_present(A, sizeof A));
}

TEST(AccDevices, TheCpuStandsInForAMissingGpu) {
  EXPECT_EQ(acc_get_num_devices(acc_device_nvidia), 2);
  acc_init(acc_device_nvidia);
  EXPECT_EQ(acc_get_device_type(), acc_device_cpu);
  Acc{}.run(Kernel([] { EXPECT_TRUE(acc_on_device(acc_device_not_host)); }));
  EXPECT_TRUE(acc_on_device(acc_device_host));
  acc_set_device_type(acc_device_default);
  EXPECT_EQ(acc_get_device_type(), acc_device_cpu);
  EXPECT_MISUSE(acc_set_device_type(acc_device_radeon), "no device of type 5");
}

void expectRunsOnHost(unsigned Flags) {
  int A[1] = {1};
  Acc{{array(In, A)}, Flags}.run(Kernel(
      [](int *Q) { *Q += acc_on_device(acc_device_host); }, byPointer(&A[0])));
  EXPECT_EQ(A[0], 2);
}

TEST(AccDevices, TheHostRunsRegionsInPlaceWhenAsked) {
  expectRunsOnHost(OFFLOADCC_ON_HOST);
  acc_set_device_type(acc_device_host);
  expectRunsOnHost(0);
  acc_set_device_type(acc_device_default);
}

TEST(AccDevices, OffloadccDeviceOverridesTheProgram) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("OFFLOADCC_DEVICE", "host", true);
    acc_set_device_num(0, acc_device_nvidia);
    expectRunsOnHost(0);
  });
}

TEST(AccDevices, TheStandardVariablesChoose) {
  EXPECT_IN_NEW_PROCESS("", {
    unsetenv("OFFLOADCC_DEVICE");
    setenv("ACC_DEVICE_TYPE", " HOST ", true);
    setenv("ACC_DEVICE_NUM", "1", true);
    expectRunsOnHost(0);
    EXPECT_EQ(acc_get_device_num(acc_device_cpu), 1);
  });
}

TEST(AccDevices, ABadSettingIsNamed) {
  EXPECT_MISUSE((setenv("OFFLOADCC_CPU_DEVICES", "two", true), Acc{}.enter()),
                "OFFLOADCC_CPU_DEVICES is 'two', but should be a number");
  EXPECT_MISUSE((setenv("OFFLOADCC_DEVICE", "cuda", true), Acc{}.enter()),
                "no GPU to use");
}

} // namespace
} // namespace offloadcc::test
