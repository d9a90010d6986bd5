#include "Directives.h"
#include "intel/offload.h"
#include "offloadcc/image.h"

namespace offloadcc::test {
namespace {

TEST(LeoSignals, TheHostGoesOnUntilItWaits) {
  Frame Locals;
  Gate Hold;
  int Input = 1, Result = 0;
  Leo{.Locals = Locals,
      .Items = {object(InOut, Input), object(Out, Result)},
      .Signal = 1}
      .run(Kernel(
          [&](int *From, int *To) {
            Hold.pass();
            *To = *From + 10;
          },
          local(Input), local(Result)));
  Input = 2;
  EXPECT_FALSE(_Offload_signaled(0, reinterpret_cast<void *>(1)));
  // A transfer is not held behind the region.
  Leo{.Locals = Locals, .Items = {object(In, Input)}, .Signal = 2}.transfer();
  Leo{.Locals = Locals, .Waits = {2}}.wait();
  Hold.open();
  Leo{.Locals = Locals, .Waits = {1, 2}}.wait();
  EXPECT_EQ(Result, 11);
  EXPECT_EQ(Input, 2);
  EXPECT_MISUSE((Leo{.Locals = Locals, .Device = 1, .Waits = {1}}.wait()),
                "device 1 does not have a pending signal for wait\\(0x1\\)");
}

TEST(LeoSignals, ARegionDoesNotWriteToAFrameThatHasEnded) {
  Gate Hold;
  int Counter = 0;
  Leo{.Locals = Frame(), .Items = {object(InOut, Counter)}, .Signal = 3}.run(
      Kernel(
          [&](int *N) {
            Hold.pass();
            *N = 100;
          },
          local(Counter)));
  Hold.open();
  Leo{.Locals = Frame(), .Waits = {3}}.wait();
  EXPECT_EQ(Counter, 0);
}

TEST(LeoStreams, RegionsThatRunAtOnceEachKeepTheirVariables) {
  Frame Locals;
  Gate Hold;
  int Results[3] = {};
  _Offload_stream Streams[3];
  int Index = 0, *P = nullptr;
  for (; Index < 3; ++Index) {
    Streams[Index] = _Offload_stream_create(0, 1);
    P = Results + Index;
    Leo{.Locals = Locals,
        .Items = {object(In, Index), pointee(Out | Once, P, 0, 1)},
        .Stream = Streams[Index]}
        .run(Kernel(
            [&](int *I, int **Q) {
              Hold.pass();
              **Q = *I + 1;
            },
            local(Index), local(P)));
  }
  EXPECT_FALSE(_Offload_stream_completed(0, Streams[1]));
  Hold.open();
  Leo{.Locals = Locals, .Flags = OFFLOADCC_HAS_STREAM}.wait();
  EXPECT_TRUE(_Offload_device_streams_completed(0));
  EXPECT_THAT(Results, ElementsAre(1, 2, 3));
  EXPECT_MISUSE(_Offload_stream_destroy(1, Streams[0]), "belongs to device 0");
  for (_Offload_stream Each : Streams)
    EXPECT_TRUE(_Offload_stream_destroy(0, Each));
}

TEST(LeoThreads, ShareAFrameAndATable) {
  Frame Locals;
  std::vector<int> Shared(64, 1);
  int *P = Shared.data();
  Leo{Locals, {pointee(In | Alloc, P, 0, 64)}}.transfer();
  {
    std::vector<std::jthread> Threads;
    Threads.reserve(4);
    for (int T = 0; T < 4; ++T)
      Threads.emplace_back([&] {
        int Sum = 0;
        Leo Directive{Locals, {pointee(In, P, 0, 0), object(InOut, Sum)}};
        Kernel Region([](int **Q, int *To) { *To += (*Q)[63]; }, local(P),
                      local(Sum));
        for (int I = 0; I < 300; ++I)
          Directive.run(Region);
        EXPECT_EQ(Sum, 300);
      });
  }
  Leo{Locals, {pointee(Free, P, 0, 64)}}.transfer();
}

/// The device that the region ran on, or -2 if it did not run.
int placeOf(unsigned Flags, int Device = 0, _Offload_status *Status = nullptr) {
  int Place = -2;
  Leo{Frame(), {}, Flags, Device, Status}.run(
      Kernel([&] { Place = _Offload_get_physical_device_number(); }));
  return Place;
}

TEST(LeoDevices, NumbersWrapAndIfFalseStaysOnTheHost) {
  EXPECT_EQ(placeOf(0, -1), 0);
  EXPECT_EQ(placeOf(0, 5), 1);
  EXPECT_EQ(placeOf(OFFLOADCC_DISABLED), -1);
  Leo{Frame()}.run(Kernel([] { EXPECT_EQ(placeOf(0, 1), 0); }));
}

TEST(LeoDevices, OffloadDevicesRenumbers) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("OFFLOAD_DEVICES", "1,7", true);
    EXPECT_EQ(_Offload_number_of_devices(), 1);
    EXPECT_EQ(placeOf(0), 1);
  });
}

TEST(LeoDevices, WithNoneTheClausesDecide) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("OFFLOAD_DEVICES", "none", true);
    _Offload_status Status = OFFLOAD_STATUS_INITIALIZER;
    EXPECT_EQ(placeOf(OFFLOADCC_OPTIONAL), -1);
    EXPECT_EQ(placeOf(0, 0, &Status), -2);
    EXPECT_EQ(Status.result, OFFLOAD_UNAVAILABLE);
  });
  EXPECT_MISUSE((setenv("OFFLOAD_DEVICES", "none", true), placeOf(0)),
                "cannot offload to MIC - device is not available");
}

TEST(LeoDevices, OnTheHostIntoStillCopies) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("OFFLOADCC_DEVICE", "host", true);
    int A[1] = {4}, B[1] = {};
    Leo{Frame(), {array(In, A).into(array(0, B))}}.run(
        Kernel([](int (*Q)[1]) { ++**Q; }, local(B)));
    EXPECT_EQ(B[0], 5);
  });
}

TEST(LeoEnvironment, APrefixChoosesWhatTheDeviceSees) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("COLOUR", "host", true);
    EXPECT_STREQ(offloadcc_device_getenv(0, "COLOUR"), "host");
    setenv("MIC_ENV_PREFIX", "PHI", true);
    EXPECT_EQ(offloadcc_device_getenv(0, "COLOUR"), nullptr);
    setenv("PHI_COLOUR", "any", true);
    setenv("PHI_1_ENV", "COLOURS=no|COLOUR=one", true);
    setenv("PHI_OMP_NUM_THREADS", "7", true);
    setenv("OFFLOADCC_CPU_PROCS", "240", true);
    EXPECT_STREQ(offloadcc_device_getenv(0, "COLOUR"), "any");
    EXPECT_STREQ(offloadcc_device_getenv(1, "COLOUR"), "one");
    EXPECT_EQ(omp_get_max_threads_target(TARGET_MIC, 0), 7);
    EXPECT_EQ(offloadcc_device_processors(), 240);
  });
}

template <std::size_t Size> void useStack() {
  Leo{Frame()}.run(Kernel([] {
    volatile char Block[Size];
    Block[0] = 1;
    EXPECT_EQ(Block[0], 1);
  }));
}

TEST(LeoEnvironment, MicStacksizeSetsTheStack) {
  EXPECT_MISUSE(useStack<20 << 20>(),
                "overflowed its stack.*\n.*MIC_STACKSIZE");
  EXPECT_IN_NEW_PROCESS("", {
    setenv("MIC_STACKSIZE", "24576", true);
    useStack<20 << 20>();
  });
}

#ifdef _OPENMP
int teamSize() {
  int Size = 0;
#pragma omp parallel reduction(+ : Size)
  ++Size;
  return Size;
}

TEST(LeoOpenMp, SettingsNeverLeak) {
  omp_set_num_threads(3);
  omp_set_num_threads_target(TARGET_MIC, 0, 2);
  Leo{Frame()}.run(Kernel([] {
    EXPECT_EQ(teamSize(), 2);
    omp_set_num_threads(240);
    omp_set_schedule(omp_sched_guided, 5);
  }));
  EXPECT_EQ(teamSize(), 3);
  omp_sched_t Kind;
  int Chunk;
  omp_get_schedule(&Kind, &Chunk);
  EXPECT_NE(Chunk, 5);
  Leo{Frame()}.run(Kernel([] { EXPECT_EQ(teamSize(), 240); }));
  EXPECT_NE(omp_get_max_threads_target(TARGET_MIC, 1), 240);
}

TEST(LeoOpenMp, StartsAfreshInsideAHostTeam) {
  omp_set_num_threads_target(TARGET_MIC, 0, 3);
#pragma omp parallel num_threads(4)
  Leo{Frame()}.run(Kernel([] {
    EXPECT_EQ(omp_get_level(), 0);
    EXPECT_EQ(omp_get_thread_num(), 0);
    EXPECT_EQ(teamSize(), 3);
  }));
}

TEST(LeoOpenMp, AStreamHasItsOwnTeamSize) {
  _Offload_stream Stream = _Offload_stream_create(0, 5);
  int Size = 0;
  Leo{.Locals = Frame(), .Stream = Stream}.run(
      Kernel([&] { Size = teamSize(); }));
  _Offload_stream_delete(Stream);
  EXPECT_EQ(Size, 5);
}
#endif

} // namespace
} // namespace offloadcc::test
