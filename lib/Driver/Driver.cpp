// Clang's driver plans the jobs, exactly as for clang. We run them: compiles in
// this process, the link with the device images, and the rest as they are.
#include "offloadcc/Driver/Driver.h"
#include "Arguments.h"
#include "Batch/Lint.h"
#include "CMakeProbe.h"
#include "Compile/Compile.h"
#include "Fortran/Jobs.h"
#include "Help.h"
#include "Link/Link.h"
#include "MergeTraces.h"
#include "OtherTools.h"
#include "VendorFlags.h"
#include "VendorVersions.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/DriverDiagnostic.h"
#include "clang/Driver/Tool.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace offloadcc::driver;
using clang::driver::Command;
using clang::driver::Compilation;

namespace offloadcc {
namespace {

bool isCompile(const Command &Job) {
  return !Job.getArguments().empty() &&
         StringRef(Job.getArguments().front()) == "-cc1";
}

bool isFortranCompile(const Command &Job) {
  return !Job.getArguments().empty() &&
         StringRef(Job.getArguments().front()) == "-fc1";
}

/// -save-temps has \p Job compile a preprocessed file, which has lost the code
/// under __MIC__. The arguments that wrote that file start from the source.
SmallVector<const char *> compileArguments(const Compilation &Plan,
                                           const Command &Job) {
  for (const Command &Earlier : Plan.getJobs()) {
    if (!Plan.getDriver().isSaveTempsEnabled() || !isCompile(Earlier) ||
        !isa<clang::driver::PreprocessJobAction>(Earlier.getSource()) ||
        !is_contained(Job.getSource().inputs(), &Earlier.getSource()) ||
        !is_contained(Job.getArguments(), StringRef("-emit-llvm-bc")))
      continue;
    SmallVector<const char *> Args(drop_begin(Earlier.getArguments()));
    *find(Args, StringRef("-E")) = "-emit-llvm-bc";
    append_values(Args, "-disable-llvm-passes", "-o",
                  Job.getOutputFilenames().front().c_str());
    return Args;
  }
  return SmallVector<const char *>(drop_begin(Job.getArguments()));
}

bool runJob(Compilation &Plan, const Command &Job, const CommandLine &Line) {
  bool IsLink = Job.getCreator().isLinkJob();
  if (!isCompile(Job) && !isFortranCompile(Job) && !IsLink) {
    const Command *Failed = nullptr;
    return Plan.ExecuteCommand(Job, Failed) == 0;
  }
  if (Plan.getArgs().hasArg(clang::options::OPT_v))
    Job.Print(errs(), "\n", /*Quote=*/false);
  if (IsLink)
    return link(Job.getExecutable(), Job.getArguments(), Line);
  if (isFortranCompile(Job))
    return hasFortranCompiler() &&
           runFortranJob(ArrayRef(Job.getArguments()).drop_front(), Line) == 0;
  SmallVector<const char *> Args = compileArguments(Plan, Job);
  if (Line.StandsFor != Vendor::None)
    dropOtherLanguagesStandard(Args);
  bool IsOnlyCompile = count_if(Plan.getJobs(), isCompile) == 1;
  return compile(Args, Line,
                 IsOnlyCompile ? Memory::MayLeak : Memory::MustFree);
}

/// Like cc, goes on after a failure with the jobs that do not depend on it.
bool runJobs(Compilation &Plan, const CommandLine &Line) {
  for (const char *Path : Plan.getTempFiles())
    sys::RemoveFileOnSignal(Path);
  bool AllSucceeded = true;
  StringSet<> Unmade;
  for (const Command &Job : Plan.getJobs()) {
    bool IsReady = none_of(Job.getInputInfos(), [&](const auto &Input) {
      return Input.isFilename() && Unmade.contains(Input.getFilename());
    });
    if (IsReady && runJob(Plan, Job, Line))
      continue;
    AllSucceeded = false;
    Unmade.insert_range(Job.getOutputFilenames());
    if (IsReady)
      Plan.CleanupFileMap(Plan.getResultFiles(),
                          cast<clang::driver::JobAction>(&Job.getSource()));
  }
  return AllSucceeded;
}

std::vector<LintJob> lintJobs(const Compilation &Plan,
                              const CommandLine &Line) {
  std::vector<LintJob> Jobs;
  SmallString<256> Here;
  std::ignore = sys::fs::current_path(Here);
  for (const Command &Job : Plan.getJobs())
    if (Line.Goal == Task::Lint && isFortranCompile(Job))
      Jobs.push_back(makeFortranJob(
          Line, Here, Job.getInputInfos().front().getBaseInput()));
    else if (Line.Goal == Task::Lint && isCompile(Job))
      Jobs.push_back(
          {{Job.getArguments().begin() + 1, Job.getArguments().end()},
           Line.Translation,
           Job.getInputInfos().front().getBaseInput()});
  return Jobs;
}

/// Prints an error if the task needs another number of source files.
bool hasRightInputs(const Compilation &Plan, const CommandLine &Line) {
  size_t Sources = count_if(Plan.getJobs(), isCompile);
  if (Line.Goal == Task::EmitSource && Sources != 1)
    printError("--emit-source takes one C or C++ source file");
  else if (Line.Goal == Task::Lint && Sources == 0 &&
           none_of(Plan.getJobs(), isFortranCompile))
    printError(
        Line.Lint.Migrates
            ? "--migrate found no C or C++ source file among its arguments"
            : "--lint found no C, C++ or Fortran source file among its "
              "arguments");
  else
    return true;
  return false;
}

int build(const CommandLine &Line) {
  int CannotRun = Line.Goal == Task::Lint ? 2 : 1;
  for (const std::string &Text : Line.Warnings)
    printWarning(Text);
  for (const std::string &Text : Line.Errors)
    printError(Text);
  if (!Line.Errors.empty())
    return CannotRun;
  if (!Line.Lint.Database.empty())
    return lintDatabase(Line);

  std::vector<const char *> Args = {clangPath()};
  append_range(Args, pointersTo(Line.Clang));

  std::unique_ptr<clang::DiagnosticOptions> DiagOpts =
      clang::CreateAndPopulateDiagOpts(Args);
  clang::TextDiagnosticPrinter Printer(errs(), *DiagOpts);
  Printer.setPrefix(ProductName.str());
  clang::DiagnosticsEngine Diags(clang::DiagnosticIDs::create(), *DiagOpts,
                                 &Printer, /*ShouldOwnClient=*/false);
  clang::ProcessWarningOptions(Diags, *DiagOpts, *vfs::getRealFileSystem(),
                               /*ReportDiags=*/false);
  clang::driver::Driver ClangDriver(clangPath(), sys::getDefaultTargetTriple(),
                                    Diags);
  if (Line.PrintsVersion) {
    outs() << ProductName << " " << productVersion() << "\n";
    if (none_of(Line.Clang,
                [](StringRef Word) { return Word == "--version"; }) &&
        all_of(Line.Clang,
               [](StringRef Word) { return Word.starts_with("-"); }))
      return 0;
  }

  std::unique_ptr<Compilation> Plan(ClangDriver.BuildCompilation(Args));
  if (Plan->containsError() || Diags.hasErrorOccurred())
    return CannotRun;
  if (Plan->getArgs().hasArg(clang::options::OPT__HASH_HASH_HASH)) {
    Plan->getJobs().Print(errs(), "\n", /*Quote=*/true);
    return 0;
  }
  if (!Line.PrintsVersion && !hasRightInputs(*Plan, Line))
    return CannotRun;
  std::vector<LintJob> Files = lintJobs(*Plan, Line);
  if (Line.Lint.Migrates || Files.size() > 1 ||
      (Line.IsFortran && !Files.empty()) || Line.Lint.Fixes ||
      !Line.Lint.Sarif.empty())
    return lintAll(Files, Line.Lint);
  return runJobs(*Plan, Line) ? 0 : 1;
}

} // namespace

int runDriver(ArrayRef<const char *> Argv) {
  BumpPtrAllocator Strings;
  SmallVector<const char *> Args(Argv.drop_front());
  if (!succeeded(cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                     .expandResponseFiles(Args)))
    return 1;

  StringRef Name = sys::path::filename(Argv.front());
  if (std::optional<int> Status = runAsOtherTool(Name, Args))
    return *Status;
  if (!Args.empty() && StringRef(Args.front()) == "--merge-traces")
    return mergeTraces(ArrayRef(Args).drop_front()) ? 0 : 1;
  // CMake gives a compiler launcher the command that it would have run.
  if (Args.size() >= 2 && StringRef(Args.front()) == "--instead-of")
    Args.erase(Args.begin(), Args.begin() + 2);
  answerCMakeProbe(Args);

  CommandLine Line = parseCommandLine(Name, Args);
  if (Line.Goal == Task::Help) {
    outs() << HelpText;
    return 0;
  }
  if (Line.StandsFor != Vendor::None &&
      (Line.PrintsVersion || Line.PrintsVersionNumber)) {
    bool IsAlone = !Line.PrintsLongVersion || all_of(Args, [](StringRef Word) {
      return Word.starts_with('-');
    });
    // -V may go with a build, whose output may be the standard one.
    (IsAlone ? outs() : errs()) << vendorVersion(Name, Line);
    if (IsAlone)
      return 0;
    Line.PrintsVersion = false;
  }
  return build(Line);
}

} // namespace offloadcc
