#include "Lint.h"
#include "Arguments.h"
#include "Compile/Compile.h"
#include "Migrate.h"
#include "offloadcc/Support/Files.h"
#include "offloadcc/Support/Fixes.h"
#include "offloadcc/Support/Messages.h"
#include "offloadcc/Support/Sarif.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <set>

using namespace llvm;

namespace offloadcc::driver {
namespace {

/// Prints findings in the order of the files, each once, as the files finish.
class Reporter {
public:
  explicit Reporter(ArrayRef<LintJob> Jobs)
      : Jobs(Jobs), Waiting(Jobs.size()) {}

  void finished(size_t Job, std::vector<Finding> Found);

  std::vector<Finding> Shown;

private:
  ArrayRef<LintJob> Jobs;
  std::mutex Lock; // Guards what follows, and Shown.
  std::vector<std::optional<std::vector<Finding>>> Waiting;
  size_t Next = 0, Done = 0;
  std::set<PlacedMessage> Printed;
};

void Reporter::finished(size_t Job, std::vector<Finding> Found) {
  // The rules run one after another; Clang's own messages are in order.
  if (none_of(Found, [](const Finding &One) { return !One.Rule; }))
    std::ranges::sort(Found, {}, &Finding::What);
  std::scoped_lock Guard(Lock);
  bool ShowsProgress = Jobs.size() > 1 && errs().is_displayed();
  if (ShowsProgress)
    errs() << "\r\033[K";
  Waiting[Job] = std::move(Found);
  for (; Next < Jobs.size() && Waiting[Next]; ++Next)
    for (Finding &One : *Waiting[Next])
      if (Printed.insert(One.What).second) {
        errs() << One.Text;
        Shown.push_back(std::move(One));
      }
  if (ShowsProgress && ++Done < Jobs.size())
    errs() << "[" << Done << "/" << Jobs.size() << "] "
           << sys::path::filename(Jobs[Job].File).take_front(60);
}

bool writeSarif(StringRef Text, const std::string &Path,
                ArrayRef<LintJob> Jobs) {
  if (any_of(Jobs, [&](const LintJob &Job) {
        return sys::fs::equivalent(Path, Job.File);
      })) {
    printError("'" + Path + "' is an input; name another file with --sarif=");
    return false;
  }
  return succeeded(writeFile(Path, Text));
}

} // namespace

int lintAll(ArrayRef<LintJob> Jobs, const LintOptions &Opts, bool IsComplete) {
  if (Opts.Migrates && any_of(Jobs, std::mem_fn(&LintJob::isFortran))) {
    printError("--migrate does not take Fortran, whose directives would keep "
               "their own mappings; name the C and C++ files");
    return 2;
  }
  if (Opts.Migrates)
    return migrateAll(Jobs, Opts, IsComplete);
  Reporter Report(Jobs);
  std::atomic<bool> AllRan = IsComplete;
  auto Run = [&](size_t Index) {
    if (Jobs[Index].isFortran())
      return;
    std::optional<std::vector<Finding>> Found =
        diagnose(pointersTo(Jobs[Index].Args), Jobs[Index].Translation);
    if (!Found)
      AllRan = false;
    Report.finished(Index, std::move(Found).value_or(std::vector<Finding>()));
  };
  if (Jobs.size() == 1) {
    Run(0);
  } else {
    DefaultThreadPool Threads(hardware_concurrency(Opts.Threads));
    for (size_t Index = 0; Index < Jobs.size(); ++Index)
      Threads.async(Run, Index);
  }
  if (!lintFortran(Jobs, [&](size_t Index, std::vector<Finding> Found) {
        Report.finished(Index, std::move(Found));
      }))
    AllRan = false;

  if (!Opts.Sarif.empty() &&
      !writeSarif(toSarif(Report.Shown, AllRan), Opts.Sarif, Jobs))
    AllRan = false;
  if (Opts.Fixes) {
    Expected<unsigned> Fixed = applyFixes(Report.Shown);
    if (!succeeded(Fixed.takeError()))
      AllRan = false;
    else if (*Fixed)
      printNote("fixed " + Twine(*Fixed) + " of " + Twine(Report.Shown.size()) +
                " findings");
  }
  if (!AllRan)
    return 2;
  return any_of(Report.Shown, std::mem_fn(&Finding::IsError)) ? 1 : 0;
}

} // namespace offloadcc::driver
