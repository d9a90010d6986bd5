// A compilation database may be written for any compiler. Of each command, only
// what changes the meaning of the source is kept.
#include "Lint.h"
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

std::vector<const char *> pointersTo(ArrayRef<std::string> Words) {
  std::vector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  return Pointers;
}

bool shapesTheSource(const opt::Option &Flag) {
  auto IsAnyOf = [&](std::initializer_list<ID> Ids) {
    return any_of(Ids, [&](ID Id) { return Flag.matches(Id); });
  };
  return !IsAnyOf(
             {OPT_M_Group, OPT_include_pch, OPT_Xpreprocessor, OPT_Wp_COMMA}) &&
         IsAnyOf({OPT_Preprocessor_Group,
                  OPT_D,
                  OPT_U,
                  OPT_I_Group,
                  OPT_IncludePath_Group,
                  OPT_clang_i_Group,
                  OPT_std_EQ,
                  OPT_ansi,
                  OPT_x,
                  OPT_driver_mode,
                  OPT__sysroot_EQ,
                  OPT_nostdinc,
                  OPT_nostdincxx,
                  OPT_stdlib_EQ,
                  OPT_pthread,
                  OPT_O_Group,
                  OPT_fopenmp,
                  OPT_fopenmp_EQ,
                  OPT_fopenmp_simd,
                  OPT_fsigned_char,
                  OPT_funsigned_char,
                  OPT_fms_extensions,
                  OPT_fdeclspec,
                  OPT_fgnu89_inline,
                  OPT_fpermissive,
                  OPT_fno_exceptions,
                  OPT_march_EQ,
                  OPT_m_x86_Features_Group});
}

/// Calls \p Visit with each argument and its words.
void forEachArgument(
    ArrayRef<std::string> Words,
    function_ref<void(const opt::Arg &, ArrayRef<std::string>)> Visit) {
  std::vector<const char *> Pointers = pointersTo(Words);
  opt::InputArgList List(Pointers.data(), Pointers.data() + Pointers.size());
  for (unsigned Next = 0; Next < Words.size();) {
    unsigned First = Next;
    if (auto Parsed = clang::getDriverOptTable().ParseOneArg(
            List, Next, opt::Visibility(ClangOption)))
      Visit(*Parsed, Words.slice(First, Next - First));
  }
}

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

/// \p Extra and \p Own come from our own command line.
std::optional<LintJob> makeJob(const CompileCommand &Entry,
                               const std::string &File,
                               ArrayRef<std::string> Extra,
                               const Options &Own) {
  ArrayRef<std::string> Words = Entry.CommandLine;
  if (Words.empty())
    return std::nullopt;
  StringRef Name = sys::path::filename(Words.front());
  // Intel's and NVIDIA's other names take the flags of these.
  Name = StringSwitch<StringRef>(Name)
             .Cases({"icx", "mpiicc"}, "icc")
             .Cases({"icpx", "mpiicpc"}, "icpc")
             .Case("mpicxx", "c++")
             .Default(Name);
  CommandLine Theirs = parseCommandLine(Name, pointersTo(Words.drop_front()));

  // The project's own compiler gives the ordinary warnings.
  std::vector<std::string> Args = {llvmFile("bin/clang"), "-fsyntax-only",
                                   "-Wno-everything"};
  forEachArgument(Theirs.Clang, [&](const opt::Arg &Parsed, auto Spelling) {
    if (shapesTheSource(Parsed.getOption()))
      append_range(Args, Spelling);
  });
  append_range(Args, Extra);
  Args.push_back(File);

  clang::DiagnosticOptions Quiet;
  clang::CreateInvocationOptions How;
  LintJob Job{{}, Theirs.Translation, File};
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
  Job.Translation.LintOnly = true;
  Job.Translation.Info = Own.Info;
  Job.Translation.Managed |= Own.Managed;
  // The lenience of a vendor's name is for building, not for checking.
  if (Theirs.StandsFor != Vendor::None)
    erase_if(Job.Translation.Warnings,
             [](StringRef Switch) { return Switch.starts_with("no-error="); });
  append_range(Job.Translation.Warnings, Own.Warnings);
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
  forEachArgument(Line.Clang, [&](const opt::Arg &Parsed, auto Spelling) {
    if (Parsed.getOption().matches(OPT_INPUT))
      Wanted.insert(absolutePath(Here, Spelling.front()));
    else if (Parsed.getOption().matches(OPT_I))
      Extra.push_back("-I" + absolutePath(Here, Parsed.getValue()));
    else if (!Parsed.getOption().matches(OPT_driver_mode))
      append_range(Extra, Spelling);
  });

  std::vector<LintJob> Jobs;
  std::set<std::string> Missing = Wanted;
  bool IsComplete = true;
  auto Expanded = clang::tooling::expandResponseFiles(
      std::move(Database), vfs::createPhysicalFileSystem());
  for (const CompileCommand &Listed : Expanded->getAllCompileCommands()) {
    std::string File = absolutePath(Listed.Directory, Listed.Filename);
    if (!isCOrCxx(Listed.Filename) ||
        (!Wanted.empty() && !Wanted.contains(File)))
      continue;
    Missing.erase(File);
    if (std::optional<LintJob> Job =
            makeJob(Listed, File, Extra, Line.Translation)) {
      Jobs.push_back(std::move(*Job));
    } else {
      printError("cannot check '" + File +
                 "': it is missing, or its command is not a compile");
      IsComplete = false;
    }
  }
  for (const std::string &File : Missing)
    printError("'" + File + "' is not a C or C++ source file in '" + Path +
               "'");
  if (Jobs.empty() && Missing.empty() && IsComplete)
    printError("'" + Path + "' lists no C or C++ source file");
  return lintAll(Jobs, Line.Lint,
                 IsComplete && Missing.empty() && !Jobs.empty());
}

} // namespace offloadcc::driver
