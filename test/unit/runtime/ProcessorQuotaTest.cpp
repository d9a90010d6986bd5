#include "cpu/ProcessorQuota.h"
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <map>
#include <unistd.h>

namespace offloadcc::test {
namespace {

/// \p Groups is the text of /proc/self/cgroup, and \p Files lie in
/// /sys/fs/cgroup.
std::optional<int> quotaWith(const std::string &Groups,
                             std::map<std::string, std::string> Files) {
  std::filesystem::path Root =
      testing::TempDir() + "offloadcc-cgroup-" + std::to_string(getpid());
  Files["../../../proc/self/cgroup"] = Groups;
  for (const auto &[Name, Text] : Files) {
    auto Path = (Root / "sys/fs/cgroup" / Name).lexically_normal();
    std::filesystem::create_directories(Path.parent_path());
    std::ofstream(Path) << Text << '\n';
  }
  std::optional<int> Quota = rt::processorQuota(Root);
  std::filesystem::remove_all(Root);
  return Quota;
}

TEST(ProcessorQuota, IsTheLeastOfTheGroupAndItsParents) {
  EXPECT_EQ(quotaWith("0::/job/step", {{"job/cpu.max", "250000 100000"},
                                       {"job/step/cpu.max", "800000 100000"}}),
            3);
  EXPECT_EQ(quotaWith("0::/", {{"cpu.max", "5000 100000"}}), 1);
}

TEST(ProcessorQuota, ReadsAVersion1GroupThatIsMountedAsTheRoot) {
  EXPECT_EQ(quotaWith("5:cpuset:/\n4:cpu,cpuacct:/docker/a:b",
                      {{"cpu/cpu.cfs_quota_us", "200000"},
                       {"cpu/cpu.cfs_period_us", "100000"}}),
            2);
}

TEST(ProcessorQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(quotaWith("0::/", {{"cpu.max", "max 100000"}}), std::nullopt);
  EXPECT_EQ(quotaWith("4:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"},
                                  {"cpu/cpu.cfs_period_us", "100000"}}),
            std::nullopt);
  EXPECT_EQ(quotaWith("", {}), std::nullopt);
}

} // namespace
} // namespace offloadcc::test
