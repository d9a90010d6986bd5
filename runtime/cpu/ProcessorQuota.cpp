#include "cpu/ProcessorQuota.h"
#include "core/Environment.h"
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>

namespace offloadcc::rt {

/// The start of a small file, or "" if there is none.
static std::string readSmallFile(const std::string &Path) {
  std::string Text(4096, '\0');
  std::FILE *File = std::fopen(Path.c_str(), "re");
  Text.resize(File ? std::fread(Text.data(), 1, Text.size(), File) : 0);
  if (File)
    std::fclose(File);
  return Text;
}

/// For one group, or INT_MAX. Version 2 writes "max" for no limit, and version
/// 1 writes -1.
static long quotaOfGroup(const std::string &Folder, bool IsVersion2) {
  std::string Text = IsVersion2
                         ? readSmallFile(Folder + "/cpu.max")
                         : readSmallFile(Folder + "/cpu.cfs_quota_us") +
                               readSmallFile(Folder + "/cpu.cfs_period_us");
  char *Rest = nullptr;
  long Quota = std::strtol(Text.c_str(), &Rest, 10);
  long Period = std::strtol(Rest, nullptr, 10);
  return Quota > 0 && Period > 0 ? (Quota - 1) / Period + 1 : INT_MAX;
}

std::optional<int> processorQuota(const std::string &Root) {
  long Least = INT_MAX;
  // Each line is "number:controllers:path".
  for (const std::string &Line :
       split(readSmallFile(Root + "/proc/self/cgroup"), '\n')) {
    std::vector<std::string> Fields = split(Line, ':');
    if (Fields.size() < 3)
      continue;
    bool IsVersion2 = Fields[1].empty();
    if (!IsVersion2 && !std::ranges::count(split(Fields[1], ','), "cpu"))
      continue;
    // A parent's limit holds too. In a container the group may be mounted as
    // the root, under a path that is the host's.
    std::string Mount = Root + "/sys/fs/cgroup" + (IsVersion2 ? "" : "/cpu");
    std::string Path =
        Line.substr(Line.find(':', Line.find(':') + 1) + 1) + '/';
    for (std::size_t End; (End = Path.rfind('/')) != std::string::npos;) {
      Path.resize(End);
      Least = std::min(Least, quotaOfGroup(Mount + Path, IsVersion2));
    }
  }
  return Least < INT_MAX ? std::optional<int>(Least) : std::nullopt;
}

} // namespace offloadcc::rt
