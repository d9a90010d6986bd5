// `--lint` for Fortran. Modules go to a scratch folder, and a file waits until
// those that it uses are there.
#include "Arguments.h"
#include "Fortran/Flags.h"
#include "Fortran/Jobs.h"
#include "Lint.h"
#include "offloadcc/Fortran/Options.h"
#include "offloadcc/Support/Files.h"
#include "offloadcc/Support/Messages.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace clang::options;

namespace offloadcc::driver {
namespace {

bool changesMeaning(const opt::Option &Flag) {
  return any_of(ArrayRef<ID>{OPT_D, OPT_U, OPT_I, OPT_cpp, OPT_nocpp,
                             OPT_ffree_form, OPT_ffixed_form,
                             OPT_ffixed_line_length_EQ, OPT_fdefault_real_8,
                             OPT_fdefault_double_8, OPT_fdefault_integer_8,
                             OPT_fbackslash, OPT_fimplicit_none, OPT_fopenmp,
                             OPT_fopenacc, OPT_w, OPT_fintrinsic_modules_path},
                [&](ID Id) { return Flag.matches(Id); });
}

std::string absolute(StringRef Folder, StringRef Path) {
  SmallString<256> Whole = Path;
  sys::path::make_absolute(Folder, Whole);
  sys::path::remove_dots(Whole);
  return std::string(Whole);
}

std::optional<Warning> takeRule(StringRef &Message) {
  std::vector<WarningSwitch> Found;
  auto [Text, Switch] = Message.rsplit(" [");
  if (!Switch.consume_back("]") || !readWarningSwitch(Switch, Found) ||
      Found.empty())
    return std::nullopt;
  Message = Text;
  return Found.front().Kind;
}

std::vector<Finding> readFindings(StringRef Log, const LintJob &Job) {
  Regex Placed("^(.+):([0-9]+):([0-9]+): (error|warning|note): (.*)$");
  std::vector<Finding> Found;
  for (StringRef Line : split(Log.rtrim(), '\n')) {
    SmallVector<StringRef, 6> Parts;
    PlacedMessage What;
    bool IsPlaced = Placed.match(Line, &Parts);
    std::optional<Warning> Rule = IsPlaced ? takeRule(Parts[5]) : std::nullopt;
    if (IsPlaced) {
      What = {absolute(Job.Directory, Parts[1]), 0, 0, Parts[5].str()};
      to_integer(Parts[2], What.Line);
      to_integer(Parts[3], What.Column);
    }
    if (IsPlaced && Parts[4] != "note")
      Found.push_back(
          {What, Parts[4] == "error", Rule, absolute(Job.Directory, Job.File)});
    else if (IsPlaced && !Found.empty())
      Found.back().Notes.push_back(What);
    if (!Found.empty())
      Found.back().Text += Line.str() + "\n";
    else if (!Line.empty() && !Job.IsQuiet &&
             !Line.contains("Semantic errors in"))
      errs() << Line << '\n';
  }
  return Found;
}

/// The first module that flang could not read, or empty.
std::string missingModule(StringRef Log) {
  SmallVector<StringRef, 3> Parts;
  return Regex("Cannot (read|parse|use) module file for (sub)?module '([^']+)'")
                 .match(Log, &Parts)
             ? Parts[3].str()
             : "";
}

} // namespace

LintJob makeFortranJob(const CommandLine &Line, StringRef Directory,
                       StringRef File) {
  LintJob Job{{"-fsyntax-only", (fortran::DirectoryFlag + Directory).str()},
              Line.Translation,
              File.str(),
              Directory.str()};
  forEachArgument(
      pointersTo(Line.Clang),
      [&](const opt::Arg *Parsed, ArrayRef<const char *> Spelling) {
        if (!Parsed)
          return;
        const opt::Option &Flag = Parsed->getOption();
        if (Flag.matches(OPT_I) || Flag.matches(OPT_module_dir))
          Job.Args.push_back("-I" + absolute(Directory, Parsed->getValue()));
        else if (changesMeaning(Flag) ||
                 StringRef(Spelling.front()) == "-Werror")
          append_range(Job.Args, Spelling);
      },
      nullptr, Language::Fortran);
  return Job;
}

bool lintFortran(ArrayRef<LintJob> Jobs,
                 function_ref<void(size_t, std::vector<Finding>)> Report) {
  // The module that each unfinished job is waiting for.
  std::map<size_t, std::string> Waiting;
  for (auto [Number, Job] : enumerate(Jobs))
    if (Job.isFortran())
      Waiting[Number];
  ScratchFolder Modules;
  ScratchFile Log;
  if (Waiting.empty())
    return true;
  if (!hasFortranCompiler() || !succeeded(Modules.create()))
    return false;

  bool AllRan = true;
  for (bool IsStuck = false; !Waiting.empty();) {
    bool IsLastRound = std::exchange(IsStuck, true);
    for (auto &[Number, Wanted] : make_early_inc_range(Waiting)) {
      if (!IsLastRound && !Wanted.empty() &&
          !sys::fs::exists(Modules.path() + "/" + Wanted + ".mod"))
        continue;
      const LintJob &Job = Jobs[Number];
      std::vector<std::string> Args = {"-I" + Modules.path(), "-module-dir",
                                       Modules.path()};
      append_range(Args, Job.Args);
      Args.push_back(Job.File);
      CommandLine Line;
      Line.Translation = Job.Translation;
      if (!succeeded(Log.write("")))
        return false;
      int Status = runFortranJob(pointersTo(Args), Line, Log.path());
      auto Said = MemoryBuffer::getFile(Log.path());
      StringRef Text = Said ? (*Said)->getBuffer() : "";
      std::string Missing = missingModule(Text);
      if (!IsLastRound && !Missing.empty() && Missing != Wanted) {
        Wanted = Missing;
        IsStuck = false;
        continue;
      }
      std::vector<Finding> Found = readFindings(Text, Job);
      if (Job.IsQuiet)
        Found.clear();
      // An error that is not the file's own means that it was not checked.
      else if (!Missing.empty() ||
               (Status && none_of(Found, std::mem_fn(&Finding::IsError))))
        AllRan = false;
      Report(Number, std::move(Found));
      Waiting.erase(size_t{Number});
      IsStuck = false;
    }
  }
  return AllRan;
}

} // namespace offloadcc::driver
