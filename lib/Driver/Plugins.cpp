#include "Plugins.h"
#include "offloadcc/Support/Installation.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace offloadcc::driver {

/// A wrong yes costs only time.
static bool mayLoadPlugin(StringRef Word) {
  constexpr StringRef Signs[] = {"-fplugin", "-fpass-plugin", "-load", "-polly",
                                 "--config"};
  return Word.starts_with("-") &&
         any_of(Signs, [&](StringRef Sign) { return Word.contains(Sign); });
}

Error handOverForPlugins(const char *Name, ArrayRef<const char *> Args) {
  std::string Shared = installedFile("libexec/offloadcc-shared");
  if (none_of(Args, mayLoadPlugin) || !sys::fs::exists(Shared) ||
      sys::fs::equivalent(Shared, commandPath()))
    return Error::success();
  SmallVector<const char *> Words = {Name};
  append_range(Words, Args);
  Words.push_back(nullptr);
  execv(Shared.c_str(), const_cast<char *const *>(Words.data()));
  return createFileError(Shared, errnoAsErrorCode());
}

} // namespace offloadcc::driver
