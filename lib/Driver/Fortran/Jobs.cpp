#include "Fortran/Jobs.h"
#include "Fortran/MpiModule.h"
#include "offloadcc/Fortran/Options.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace offloadcc::driver {

static std::string compilerPath() {
  return installedFile("libexec/offloadfc-compile");
}

static std::vector<std::string> ownArguments(const CommandLine &Line) {
  const Options &Given = Line.Translation;
  fortran::Options Opts{.Checks = Line.Checks,
                        .Plain = !Given.Optimise,
                        .Info = Given.Info,
                        .Managed = Given.Managed,
                        .NoAutoParallel = !Given.AutoParallel,
                        .NoAsync = !Given.Async,
                        .ZeroInit = Given.ZeroInit,
                        .OptimisesKernels = Line.OptimisesKernels,
                        .Warnings = {}};
  std::vector<std::string> Words;
  for (const fortran::OptionFlag &Row : fortran::OptionFlags)
    if (Opts.*Row.Field)
      Words.push_back(Row.Spelling.str());
  constexpr const char *Prefixes[] = {"-W", "-Wno-", "-Werror=", "-Wno-error="};
  for (WarningSwitch Each : Given.Warnings)
    Words.push_back(Prefixes[Each.Form] + nameOf(Each.Kind).str());
  return Words;
}

bool hasFortranCompiler() {
  if (sys::fs::can_execute(compilerPath()))
    return true;
  printError("this offloadcc was built without Fortran; build it again with "
             "-DOFFLOADCC_FORTRAN=ON");
  return false;
}

int runFortranJob(ArrayRef<const char *> Args, const CommandLine &Line,
                  StringRef Log) {
  auto Has = [&](StringRef Word) { return is_contained(Args, Word); };
  // Preprocessing keeps the directives.
  bool IsOurs = any_of(ArrayRef<StringRef>{"-emit-obj", "-S", "-emit-llvm",
                                           "-emit-llvm-bc", "-fsyntax-only"},
                       Has);
  std::string Program = IsOurs ? compilerPath() : flangPath();
  std::vector<std::string> Words = {Program};
  append_range(Words,
               IsOurs ? ownArguments(Line) : std::vector<std::string>{"-fc1"});
  ScratchFolder ForMpi;
  if (!succeeded(prepareMpiModule(Args, ForMpi)))
    return 1;
  if (!ForMpi.path().empty())
    Words.push_back("-I" + ForMpi.path());
  append_range(Words, Args);

  std::optional<StringRef> Redirects[3];
  if (!Log.empty())
    Redirects[2] = Log;
  std::string Why;
  int Status = sys::ExecuteAndWait(
      Program, std::vector<StringRef>(Words.begin(), Words.end()), std::nullopt,
      Redirects, 0, 0, &Why);
  if (Status < 0)
    printError("the Fortran compiler failed on '" + Twine(Args.back()) +
               "': " + Why);
  return Status;
}

} // namespace offloadcc::driver
