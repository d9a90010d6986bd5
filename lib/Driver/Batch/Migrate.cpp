// Files are parsed until nothing changes: each round may prepare their text,
// learn a fact that another file asked about, or find a branch to look at.
#include "Migrate.h"
#include "Arguments.h"
#include "Compile/Compile.h"
#include "offloadcc/Migrate/Draft.h"
#include "offloadcc/Support/Fixes.h"
#include "offloadcc/Support/Messages.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <deque>

using namespace llvm;

namespace offloadcc::driver {
namespace {

/// A repair may bring to light an error that needs another.
constexpr unsigned MaxPreparations = 20;
/// For each job. A branch past this is reported as one that was not compiled.
constexpr size_t MaxConfigurations = 48;

struct Parse {
  const LintJob *Job;
  Configuration Variation = {};
  bool IsStale = true;
  std::optional<Migration> Result = {};
  std::string Errors = {};

  bool isAsGiven() const { return Variation == Configuration(); }
};

class Migrator {
public:
  Migrator(ArrayRef<LintJob> Jobs, const LintOptions &Opts) : Opts(Opts) {
    for (const LintJob &Job : Jobs)
      Parses.push_back({&Job});
  }

  /// Parses until the results agree.
  Error settle();
  Expected<int> conclude();

private:
  void parseStale();
  bool hasFailed() const {
    return any_of(Parses, [](const Parse &Each) {
      return Each.isAsGiven() && !Each.Result;
    });
  }
  Expected<bool> prepare();
  void startAgain();
  bool spreadFindings();
  void report(const Remark &Each, bool IsObstacle) const;

  const LintOptions &Opts;
  std::deque<Parse> Parses;
  Draft Files;
  /// The files as they were before the tests of `__MIC__` were replaced.
  std::optional<Draft> BeforeVariants;
  bool DeclinesVariants = false;
  ProgramFacts Known;
};

void Migrator::parseStale() {
  DefaultThreadPool Threads(hardware_concurrency(Opts.Threads));
  for (Parse &Each : Parses)
    if (std::exchange(Each.IsStale, false))
      Threads.async([&] {
        Each.Errors.clear();
        Each.Result =
            migrate(pointersTo(Each.Job->Args), Each.Job->Translation,
                    {Files.texts(), Known, Each.Variation, DeclinesVariants},
                    Each.Errors);
      });
}

void Migrator::startAgain() {
  // Facts name some declarations by their offsets.
  Known.clear();
  for (Parse &Each : Parses)
    Each.IsStale = true;
}

/// Returns whether any text changed.
Expected<bool> Migrator::prepare() {
  // Repairs come first, so that a later error is known to be a variant's.
  for (bool Variants : {false, true}) {
    std::vector<TextEdit> Edits;
    for (const Parse &Each : Parses)
      if (Each.Result && Each.Result->PreparesVariants == Variants)
        append_range(Edits, Each.Result->Preparations);
    if (Edits.empty())
      continue;
    if (Variants && !BeforeVariants)
      BeforeVariants = Files;
    if (Error Failure = Files.apply(std::move(Edits)))
      return Failure;
    startAgain();
    return true;
  }
  return false;
}

/// Returns whether any file must be parsed again.
bool Migrator::spreadFindings() {
  for (size_t Index = 0; Index < Parses.size(); ++Index) {
    const Parse &Each = Parses[Index];
    if (!Each.Result)
      continue;
    Known.insert(Each.Result->Learned.begin(), Each.Result->Learned.end());
    for (const Configuration &Variation : Each.Result->OtherConfigurations) {
      auto Own = make_filter_range(
          Parses, [&](const Parse &Other) { return Other.Job == Each.Job; });
      if (range_size(Own) < MaxConfigurations &&
          none_of(Own, [&](const Parse &Other) {
            return Other.Variation == Variation;
          }))
        Parses.push_back({Each.Job, Variation});
    }
  }
  for (Parse &Each : Parses)
    Each.IsStale |= Each.Result &&
                    any_of(Each.Result->Missed, [&](const std::string &Fact) {
                      return Known.contains(Fact);
                    });
  return any_of(Parses, std::mem_fn(&Parse::IsStale));
}

Error Migrator::settle() {
  for (unsigned Prepared = 0; Prepared <= MaxPreparations;) {
    parseStale();
    if (hasFailed() && BeforeVariants &&
        !std::exchange(DeclinesVariants, true)) {
      Files = *BeforeVariants;
      startAgain();
      continue;
    }
    if (hasFailed()) {
      for (const Parse &Each : Parses)
        if (Each.isAsGiven())
          errs() << Each.Errors;
      return createStringError(
          "nothing was migrated, as the program does not compile");
    }
    Expected<bool> Changed = prepare();
    if (!Changed)
      return Changed.takeError();
    Prepared += *Changed;
    if (!*Changed && !spreadFindings())
      return Error::success();
  }
  return createStringError(
      "nothing was migrated, as each repair of what only icc "
      "accepts needs another");
}

/// Relative if it is under the working folder, so that `patch -p0` finds it.
std::string displayName(StringRef File) {
  SmallString<256> Here;
  if (StringRef Rest = File; !sys::fs::real_path(".", Here) &&
                             Rest.consume_front(Here) &&
                             Rest.consume_front("/"))
    return Rest.str();
  return File.str();
}

void Migrator::report(const Remark &Each, bool IsObstacle) const {
  StringRef Before = StringRef(Files.original(Each.Where.File))
                         .take_front(Files.originalOffset(Each.Where));
  std::string Place =
      (displayName(Each.Where.File) + ':' + Twine(Before.count('\n') + 1))
          .str();
  if (!IsObstacle) {
    WithColor::remark(errs(), Place) << Each.Reason << '\n';
    return;
  }
  WithColor::error(errs(), Place) << "not migrated: " << Each.Reason << '\n';
  WithColor::note(errs(), Place) << Each.Advice << '\n';
}

Expected<int> Migrator::conclude() {
  std::vector<const Migration *> Results;
  for (const Parse &Each : Parses)
    if (Each.Result)
      Results.push_back(&*Each.Result);
  Expected<MergedMigration> Merged = mergeMigrations(Results, Files);
  if (!Merged)
    return Merged.takeError();
  for (const Remark &Each : Merged->Notes)
    report(Each, /*IsObstacle=*/false);
  for (const Remark &Each : Merged->Obstacles)
    report(Each, /*IsObstacle=*/true);
  std::set<FilePlace> Open;
  for (const Remark &Each : Merged->Obstacles)
    Open.insert(Each.Where);

  append_range(Merged->Edits, markObstacles(Merged->Obstacles, Files));
  if (Error Failure = Files.apply(std::move(Merged->Edits)))
    return Failure;
  std::vector<NewText> Changed;
  for (const auto &[File, Text] : Files.texts())
    if (Text != Files.original(File))
      Changed.push_back({File, Files.original(File), Text});

  bool Writes = Opts.Fixes && (Open.empty() || Opts.IsPartial);
  if (Writes)
    if (Error Failure = replaceFiles(Changed))
      return Failure;
  if (!Opts.Fixes)
    for (const NewText &Each : Changed)
      outs() << Files.unifiedDiff(Each.File, displayName(Each.File));
  outs().flush();
  if (std::error_code Failure = outs().error()) {
    outs().clear_error();
    return createStringError("cannot write the diff: " + Failure.message());
  }
  printNote(Twine(Merged->Translated) + " places translated and " +
            Twine(Open.size()) + " left; " + Twine(Changed.size()) +
            (Changed.size() == 1 ? " file " : " files ") +
            (Writes ? "changed" : "would change"));
  if (Opts.Fixes && !Writes)
    printNote(
        "no file was changed; --fix --partial applies the rest, and leaves "
        "an #error at each of those places");
  return Open.empty() ? 0 : 1;
}

} // namespace

int migrateAll(ArrayRef<LintJob> Jobs, const LintOptions &Opts,
               bool IsComplete) {
  constexpr int CannotRun = 2;
  for (const LintJob &Job : Jobs)
    if (!sys::fs::is_regular_file(Job.File)) {
      printError("'" + Job.File + "' is not a file that can be migrated");
      IsComplete = false;
    }
  Migrator Work(Jobs, Opts);
  if (!IsComplete || !succeeded(Work.settle()))
    return CannotRun;
  Expected<int> Status = Work.conclude();
  return succeeded(Status.takeError()) ? *Status : CannotRun;
}

} // namespace offloadcc::driver
