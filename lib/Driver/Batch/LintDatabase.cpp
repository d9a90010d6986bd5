// `--lint -p`: a job for each source file of a compilation database.
#include "Arguments.h"
#include "Fortran/Flags.h"
#include "Lint.h"
#include "ListedCommand.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Options/Options.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>

using namespace llvm;
using namespace clang::options;
using clang::tooling::CompileCommand;

namespace offloadcc::driver {
namespace {

std::string absolutePath(StringRef Folder, StringRef Path) {
  SmallString<256> Whole = Path, Real;
  sys::path::make_absolute(Folder, Whole);
  return std::string(sys::fs::real_path(Whole, Real) ? Whole : Real);
}

bool isCOrCxx(StringRef File) {
  return is_contained(
      {".c", ".C", ".cc", ".cp", ".cpp", ".CPP", ".cxx", ".c++"},
      sys::path::extension(File));
}

/// A C project's Fortran, which flang need not accept, is checked only then.
bool mayHaveDirectives(const std::string &File) {
  auto Bytes = MemoryBuffer::getFile(File);
  return Bytes && (*Bytes)->getBuffer().contains_insensitive("$acc");
}

/// \p Extra and \p Own come from our own command line.
std::optional<LintJob> makeJob(const CompileCommand &Entry,
                               const std::string &File,
                               ArrayRef<std::string> Extra,
                               const Options &Own) {
  ArrayRef<std::string> Words = Entry.CommandLine;
  if (Words.empty())
    return std::nullopt;
  CommandLine Listed = parseListedCommand(Words);
  Options &Opts = Listed.Translation;
  Opts.LintOnly = true;
  Opts.Info = Own.Info;
  Opts.Managed |= Own.Managed;
  // The lenience of a vendor's name is for building, not for the lint.
  if (Listed.StandsFor != Vendor::None)
    erase_if(Opts.Warnings, [](WarningSwitch Switch) {
      return Switch.Form == WarningSwitch::NoError;
    });
  append_range(Opts.Warnings, Own.Warnings);
  if (isFortranFile(File)) {
    append_range(Listed.Clang, Extra);
    if (!sys::fs::is_regular_file(File))
      return std::nullopt;
    return makeFortranJob(Listed, absolutePath(".", Entry.Directory), File);
  }

  // The project's own compiler gives the ordinary warnings.
  std::vector<std::string> Args = {clangPath(), "-fsyntax-only",
                                   "-Wno-everything"};
  append_range(Args, Listed.Clang);
  append_range(Args, Extra);
  Args.push_back(File);

  clang::DiagnosticOptions Quiet;
  clang::CreateInvocationOptions How;
  LintJob Job{{}, Listed.Translation, File};
  How.Diags = makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), Quiet, new clang::IgnoringDiagConsumer);
  How.VFS = vfs::createPhysicalFileSystem();
  How.RecoverOnError = true;
  How.CC1Args = &Job.Args;
  if (How.VFS->setCurrentWorkingDirectory(Entry.Directory) ||
      !sys::fs::is_regular_file(File) ||
      !clang::createInvocation(pointersTo(Args), How))
    return std::nullopt;
  erase(Job.Args, "-cc1");
  append_values(Job.Args, "-working-directory", Entry.Directory);
  return Job;
}

} // namespace

int lintDatabase(const CommandLine &Line) {
  SmallString<256> Path(Line.Lint.Database), Here;
  if (sys::fs::is_directory(Path))
    sys::path::append(Path, "compile_commands.json");
  std::string Why;
  auto Database = clang::tooling::JSONCompilationDatabase::loadFromFile(
      Path, Why, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Database) {
    printError("cannot read '" + Path + "': " + Why);
    printNote("CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    return 2;
  }

  std::ignore = sys::fs::current_path(Here);
  std::vector<std::string> Extra;
  std::set<std::string> Wanted;
  forEachArgument(
      pointersTo(Line.Clang),
      [&](const opt::Arg *Parsed, auto Spelling) {
        if (!Parsed)
          return;
        if (Parsed->getOption().matches(OPT_INPUT))
          Wanted.insert(absolutePath(Here, Spelling.front()));
        else if (Parsed->getOption().matches(OPT_I))
          Extra.push_back("-I" + absolutePath(Here, Parsed->getValue()));
        else if (!Parsed->getOption().matches(OPT_driver_mode) &&
                 !Parsed->getOption().matches(OPT_fopenacc))
          append_range(Extra, Spelling);
      },
      nullptr, Line.IsFortran ? Language::Fortran : Language::C);

  std::vector<LintJob> Jobs;
  std::set<std::string> Missing = Wanted;
  bool IsComplete = true;
  auto Expanded = clang::tooling::expandResponseFiles(
      std::move(Database), vfs::createPhysicalFileSystem());
  for (const CompileCommand &Entry : Expanded->getAllCompileCommands()) {
    std::string File = absolutePath(Entry.Directory, Entry.Filename);
    // A Fortran file may need the modules of any other.
    bool IsWanted = Wanted.empty() || Wanted.contains(File);
    if (!isFortranFile(File) && (!IsWanted || !isCOrCxx(Entry.Filename)))
      continue;
    if (isFortranFile(File) && Wanted.empty() && !Line.IsFortran)
      IsWanted = mayHaveDirectives(File);
    Missing.erase(File);
    if (std::optional<LintJob> Job =
            makeJob(Entry, File, Extra, Line.Translation)) {
      Job->IsQuiet = !IsWanted;
      Jobs.push_back(std::move(*Job));
    } else if (IsWanted) {
      printError("cannot check '" + File +
                 "': it is missing, or its command is not a compile");
      IsComplete = false;
    }
  }
  if (none_of(Jobs, [](const LintJob &Job) {
        return Job.isFortran() && !Job.IsQuiet;
      }))
    erase_if(Jobs, std::mem_fn(&LintJob::isFortran));
  for (const std::string &File : Missing)
    printError("'" + File + "' is not a C, C++ or Fortran source file in '" +
               Path + "'");
  if (Jobs.empty() && Missing.empty() && IsComplete)
    printError("'" + Path + "' lists no C, C++ or Fortran source file");
  return lintAll(Jobs, Line.Lint,
                 IsComplete && Missing.empty() && !Jobs.empty());
}

} // namespace offloadcc::driver
