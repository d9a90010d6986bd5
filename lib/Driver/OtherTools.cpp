#include "OtherTools.h"
#include "Link/Link.h"
#include "offloadcc/Support/Messages.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace offloadcc::driver {
namespace {

/// Intel's tools take options of their own, which all begin with -q.
bool isIntelToolOption(StringRef Word) {
  return Word.starts_with("-qoffload") || Word.starts_with("-qipo") ||
         Word.starts_with("-qdiag") || Word == "-qnoipo" || Word == "-qv";
}

int runArchiver(ArrayRef<const char *> Args) {
  ErrorOr<std::string> Archiver = sys::findProgramByName("ar");
  if (!Archiver) {
    printError("cannot find 'ar' on PATH");
    return 1;
  }
  std::vector<StringRef> Argv = {*Archiver};
  copy_if(Args, std::back_inserter(Argv), std::not_fn(isIntelToolOption));
  return sys::ExecuteAndWait(*Archiver, Argv) == 0 ? 0 : 1;
}

int runLinker(StringRef Name, ArrayRef<const char *> Args) {
  std::vector<const char *> Ours, Linkers;
  for (const char *Word : Args)
    if (StringRef(Word).starts_with("--devices=") ||
        StringRef(Word).starts_with("-W"))
      Ours.push_back(Word);
    else if (!isIntelToolOption(Word))
      Linkers.push_back(Word);
  CommandLine Line = parseCommandLine(Name, Ours);
  for (const std::string &Text : Line.Errors)
    printError(Text);
  return Line.Errors.empty() && link(Name, Linkers, Line) ? 0 : 1;
}

} // namespace

std::optional<int> runAsOtherTool(StringRef Name, ArrayRef<const char *> Args) {
  if (Name == "xiar")
    return runArchiver(Args);
  if (Name == "xild")
    return runLinker("ld", Args);
  if (Name == "ld" || Name.starts_with("ld."))
    return runLinker(Name, Args);
  return std::nullopt;
}

} // namespace offloadcc::driver
