#include "offloadcc/Support/Fixes.h"
#include "offloadcc/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <map>
#include <set>
#include <unistd.h>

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

/// The temporary file that is to take the place of \p Wanted's.
static Expected<sys::fs::TempFile> writeBeside(const NewText &Wanted) {
  const std::string &Path = Wanted.File;
  auto Source = MemoryBuffer::getFile(Path);
  sys::fs::file_status Status;
  if (std::error_code Failure =
          Source ? sys::fs::status(Path, Status) : Source.getError())
    return createFileError(Path, Failure);
  if (!(Status.permissions() & sys::fs::all_write) || !sys::fs::can_write(Path))
    return createStringError("'" + Path + "' is read-only");
  if ((*Source)->getBuffer() != Wanted.Old)
    return createStringError("'" + Path + "' has changed since it was read");
  // A `%` in the file's own name would be replaced too.
  Expected<sys::fs::TempFile> Copy = sys::fs::TempFile::create(
      sys::path::parent_path(Path) + "/.offloadcc-%%%%%%%%");
  if (!Copy)
    return createFileError(Path, Copy.takeError());
  raw_fd_ostream Out(Copy->FD, /*shouldClose=*/false);
  Out << Wanted.New;
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (!Failure && fsync(Copy->FD))
    Failure = errnoAsErrorCode();
  // Only root may give a file away, and then must.
  std::ignore = sys::fs::changeFileOwnership(Copy->FD, Status.getUser(),
                                             Status.getGroup());
  if (!Failure)
    Failure = sys::fs::setPermissions(Copy->FD, Status.permissions());
  if (Failure)
    return joinErrors(createFileError(Path, Failure), Copy->discard());
  return Copy;
}

Error replaceFiles(ArrayRef<NewText> Files) {
  std::vector<sys::fs::TempFile> Copies;
  for (const NewText &Wanted : Files) {
    Expected<sys::fs::TempFile> Copy = writeBeside(Wanted);
    if (!Copy) {
      for (sys::fs::TempFile &Written : Copies)
        consumeError(Written.discard());
      return createStringError(toString(Copy.takeError()) +
                               "; no file was changed");
    }
    Copies.push_back(std::move(*Copy));
  }
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Before);
  Error Failures = Error::success();
  for (auto [Copy, Wanted] : zip(Copies, Files))
    if (Error Failure = Copy.keep(Wanted.File))
      Failures = joinErrors(std::move(Failures),
                            createFileError(Wanted.File, std::move(Failure)));
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return Failures;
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
