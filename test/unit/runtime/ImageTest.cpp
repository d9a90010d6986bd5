#include "offloadcc/image.h"
#include "Directives.h"
#include "openacc.h"
#include <fstream>

namespace offloadcc::test {
namespace {

// The host's side of Inputs/Image.c.
int HostCounter = 10;
int HostTable[4] = {1, 2, 3, 4};
const int HostPrimes[3] = {2, 3, 5};
int hostTwice(int) { return -1; }
void hostCountUp(const offloadcc_arg *) { ADD_FAILURE(); }
void hostOnly(const offloadcc_arg *) { FAIL(); }

class Images : public testing::Test {
protected:
  Images() {
    std::ifstream File(TEST_IMAGE, std::ios::binary);
    Code.assign(std::istreambuf_iterator<char>(File), {});
    Stored[0] = {OFFLOADCC_IMAGE_CPU, 1, Code.data(), Code.size()};
    // No processor has this level, so these bytes are never read.
    Stored[1] = {OFFLOADCC_IMAGE_CPU, 99, "", 0};
    Module = {OFFLOADCC_IMAGE_VERSION, 2, Stored, Entries, std::end(Entries)};
    offloadcc_register_module(&Module);
  }
  ~Images() override { offloadcc_unregister_module(&Module); }

  /// The device's counter after one more, its number, and its Table[3].
  static std::array<int, 3> countUp(int Device, std::vector<Item> Items = {},
                                    offloadcc_kernel Code = hostCountUp) {
    std::array<int, 3> Result{};
    offloadcc_capture Slot = local(Result).Raw;
    offloadcc_launch Region{Code, &Slot, 1, 0, {}, 0, 0, 0, 0, nullptr};
    Items.push_back(object(Out, Result));
    Leo{Frame(), std::move(Items), 0, Device}.call(offloadcc_leo_offload,
                                                   &Region);
    return Result;
  }

  std::string Code;
  offloadcc_image Stored[2];
  static inline offloadcc_module Module;
  const offloadcc_entry Entries[6] = {
      {"countUp", reinterpret_cast<void *>(hostCountUp), 0,
       OFFLOADCC_ENTRY_KERNEL},
      {"hostOnly", reinterpret_cast<void *>(hostOnly), 0,
       OFFLOADCC_ENTRY_KERNEL},
      {"twice", reinterpret_cast<void *>(hostTwice), 0,
       OFFLOADCC_ENTRY_FUNCTION},
      {"Counter", &HostCounter, sizeof HostCounter, OFFLOADCC_ENTRY_GLOBAL},
      {"Table", HostTable, 0, OFFLOADCC_ENTRY_GLOBAL},
      {"Primes", const_cast<int *>(HostPrimes), sizeof HostPrimes,
       OFFLOADCC_ENTRY_GLOBAL}};
};

TEST_F(Images, EachDeviceHasItsOwnGlobals) {
  HostCounter = 50;
  EXPECT_THAT(countUp(0), ElementsAre(11, 0, 4));
  EXPECT_THAT(countUp(0), ElementsAre(12, 0, 4));
  EXPECT_THAT(countUp(1), ElementsAre(11, 1, 4));
  countUp(1, {object(InOut, HostCounter).from(HostCounter, OFFLOADCC_GLOBAL)});
  EXPECT_EQ(HostCounter, 51);
}

TEST_F(Images, APointerIntoAGlobalFindsTheDevicesGlobal) {
  int *P = HostTable + 2;
  P[1] = 77;
  EXPECT_EQ(countUp(0, {pointee(In | Once, P, 0, 2)})[2], 77);
}

TEST_F(Images, AnOpenAccClauseMapsOntoTheDevicesGlobal) {
  HostTable[3] = 88;
  Acc{{array(In, HostTable, 3, 1), array(InOut, HostPrimes)}}.around([] {
    EXPECT_EQ(countUp(0)[2], 88);
    EXPECT_EQ(*static_cast<int *>(acc_deviceptr(HostPrimes + 2)), 5);
  });
}

TEST_F(Images, FunctionPointersAreTranslatedBothWays) {
  int (*Function)(int) = hostTwice;
  Leo{Frame(), {object(InOut, Function)}}.run(
      Kernel([](int (**F)(int)) { EXPECT_EQ((*F)(4), 18); }, local(Function)));
  EXPECT_EQ(Function, hostTwice);
}

TEST_F(Images, AModuleThatComesBackStartsAfresh) {
  EXPECT_EQ(countUp(0)[0], 11);
  offloadcc_unregister_module(&Module);
  offloadcc_register_module(&Module);
  EXPECT_EQ(countUp(0)[0], 11);
}

TEST_F(Images, WhatCannotRunIsAnError) {
  EXPECT_MISUSE(countUp(0, {}, hostOnly),
                "the device's code lacks this region");
  EXPECT_MISUSE((Stored[0].level = 99, countUp(0)), "needs AVX-512");
  EXPECT_MISUSE((Stored[0].size = 10, countUp(0)), "cannot load the device's");
  EXPECT_MISUSE((Module.version = 99, offloadcc_register_module(&Module)),
                "device images of version 99");
  EXPECT_MISUSE(
      (Leo{Frame(),
           {object(In, HostCounter).from(HostCounter, OFFLOADCC_GLOBAL)}}
           .run(Kernel([] {}))),
      "device global 'v', but the program has no device image");
}

} // namespace
} // namespace offloadcc::test
