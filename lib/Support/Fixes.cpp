#include "offloadcc/Support/Fixes.h"
#include "offloadcc/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>
#include <set>

using namespace llvm;

namespace offloadcc {

static Error rewrite(const std::string &Path,
                     const std::set<Replacement> &Edits) {
  auto Source = MemoryBuffer::getFile(Path);
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Path);
  if (!Source || !Mode)
    return createFileError(Path, Source ? Mode.getError() : Source.getError());
  if (!(*Mode & sys::fs::all_write))
    return createStringError("'" + Path + "' is read-only, and was not fixed");
  StringRef Old = (*Source)->getBuffer();
  std::string New;
  size_t Done = 0;
  for (const Replacement &Change : Edits) {
    if (Change.Offset < Done || Change.Offset > Old.size() ||
        !Old.substr(Change.Offset).starts_with(Change.Old))
      return createStringError(
          "'" + Path + "' was not fixed: it has changed, or two fixes clash");
    New += Old.slice(Done, Change.Offset).str() + Change.New;
    Done = Change.Offset + Change.Old.size();
  }
  New += Old.substr(Done);
  if (Error Failure = writeFile(Path, New))
    return Failure;
  return errorCodeToError(sys::fs::setPermissions(Path, *Mode));
}

Expected<unsigned> applyFixes(ArrayRef<Finding> Findings) {
  std::map<std::string, std::set<Replacement>> ByFile;
  unsigned Fixed = 0;
  for (const Finding &One : Findings) {
    Fixed += !One.Fix.empty();
    for (const Replacement &Change : One.Fix)
      ByFile[Change.File].insert(Change);
  }
  Error Failures = Error::success();
  for (const auto &[Path, Edits] : ByFile)
    Failures = joinErrors(std::move(Failures), rewrite(Path, Edits));
  if (Failures)
    return Failures;
  return Fixed;
}

} // namespace offloadcc
