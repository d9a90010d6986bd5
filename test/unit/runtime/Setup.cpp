#include <cstdlib>
#include <gtest/gtest.h>

namespace {

class Defaults : public testing::Environment {
  void SetUp() override {
    // The runtime has threads, and reads its settings once.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    setenv("OFFLOADCC_DEVICE", "cpu", true);
    setenv("OFFLOADCC_CPU_DEVICES", "2", true);
    setenv("OFFLOADCC_CPU_THREADS", "4", true);
  }
};

[[maybe_unused]] const auto *const Installed =
    testing::AddGlobalTestEnvironment(new Defaults);

} // namespace
