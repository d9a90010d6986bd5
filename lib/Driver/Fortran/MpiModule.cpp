#include "Fortran/MpiModule.h"
#include "offloadcc/Support/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace offloadcc::driver {

static std::string textOf(const Twine &Path) {
  auto Bytes = MemoryBuffer::getFile(Path);
  return Bytes ? (*Bytes)->getBuffer().str() : "";
}

/// Declares MPI's subroutines, so that `use mpi, only:` can name them.
static std::string declareSubroutines(StringRef CHeader) {
  Regex Prototype("^OMPI_DECLSPEC +int +(MPI_[A-Z][a-z0-9_]+) *\\(");
  std::set<std::string> Names;
  for (StringRef Line : split(CHeader, '\n'))
    if (SmallVector<StringRef, 2> Parts; Prototype.match(Line, &Parts))
      Names.insert(Parts[1].str());
  std::string Text;
  for (const std::string &Name : Names)
    Text += "external " + Name + "\n";
  return Text;
}

Error prepareMpiModule(ArrayRef<const char *> Args, ScratchFolder &Into) {
  std::string Headers, Includes;
  for (auto [Number, Word] : enumerate(Args)) {
    StringRef Folder = Word;
    if (!Folder.consume_front("-I"))
      continue;
    if (Folder.empty() && Number + 1 < Args.size())
      Folder = Args[Number + 1];
    if (StringRef(textOf(Folder + "/mpi.mod")).take_front(16).contains("!mod$"))
      return Error::success();
    if (Headers.empty() && sys::fs::exists(Folder + "/mpif-sizeof.h"))
      Headers = Folder;
  }
  if (Headers.empty())
    return Error::success();

  std::string Original = textOf(Headers + "/mpif.h");
  for (StringRef Line : split(Original, '\n'))
    if (!Line.contains("mpif-sizeof.h"))
      Includes += Line.str() + "\n";
  if (Error Failure = Into.create())
    return Failure;
  std::string Source = Into.path() + "/mpi.f90";
  if (Error Failure = joinErrors(
          writeFile(Into.path() + "/mpif.h", Includes),
          writeFile(Source, "module mpi\ninclude 'mpif.h'\n" +
                                declareSubroutines(textOf(Headers + "/mpi.h")) +
                                "end module\n")))
    return Failure;
  std::string Flang = flangPath();
  if (sys::ExecuteAndWait(Flang, {Flang, "-fc1", "-fsyntax-only", "-w", "-I",
                                  Headers, "-module-dir", Into.path(), Source}))
    return createStringError("cannot make the 'mpi' module from '" + Headers +
                             "'");
  return Error::success();
}

} // namespace offloadcc::driver
