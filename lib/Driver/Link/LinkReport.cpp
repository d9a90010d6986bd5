#include "LinkReport.h"
#include "offloadcc/Image/ElfFile.h"
#include "offloadcc/Support/Messages.h"
#include "offloadcc/Support/Warnings.h"
#include "llvm/Demangle/Demangle.h"
#include <fmt/format.h>
#include <set>

using namespace llvm;

namespace offloadcc::driver {
namespace {

/// \p Place is a region's `file:line`, or empty.
void report(Severity Level, Warning Kind, StringRef Place, const Twine &Text) {
  StringRef Prefix = Place.empty() ? StringRef(ProductName) : Place;
  (Level == Severity::Error ? WithColor::error(errs(), Prefix)
                            : WithColor::warning(errs(), Prefix))
      << Text << suffixOf(Kind) << '\n';
}

std::string describeUse(const Import &Used) {
  return "device code uses '" + demangleSymbol(Used.Symbol) + "' (in " +
         Used.User + ")";
}

void printRemedy(const Import &Missing) {
  if (StringRef Name = Missing.Symbol;
      Name.starts_with("_Q") || Name.ends_with("_"))
    return printNote(
        "compile the file that defines '" + demangleSymbol(Name) +
        "' with offloadfc, and mark it there with " +
        (Missing.IsFunction ? "'!$acc routine'" : "'!$acc declare create'"));
  printNote("compile the file that defines '" + demangle(Missing.Symbol) +
            "' with offloadcc, and mark it there with " +
            (Missing.IsFunction ? "'#pragma acc routine'"
                                : "'#pragma acc declare create'") +
            " or __attribute__((target(mic)))");
}

/// The host's copy of a function would use the host's globals. A vendor's name
/// excuses that only where the device has none of them.
bool reportImports(ArrayRef<Import> Imports, StringRef Program, Severity Level,
                   Vendor StandsFor) {
  if (Imports.empty() || Level == Severity::Ignored)
    return true;
  StringSet<> FromLibraries;
  if (!succeeded(dynamicImports(Program).moveInto(FromLibraries)))
    return false;
  bool Passed = true;
  for (const Import &Each : Imports) {
    // A sanitizer's runtime is linked into the program, and exported from it.
    StringRef Name = Each.Symbol;
    if (FromLibraries.contains(Name) || Each.IsShareable ||
        (Name.starts_with("__") && Name.contains("san")))
      continue;
    bool IsSplit = !Each.SplitGlobal.empty();
    Severity Own =
        IsSplit && StandsFor != Vendor::None ? Severity::Error : Level;
    Passed &= Own != Severity::Error;
    report(Own, Warning::HostSymbol, Each.Place,
           describeUse(Each) + ", which is defined only for the host");
    if (IsSplit)
      printNote("its file uses the host's '" + Each.SplitGlobal +
                "', of which the device has its own");
    printRemedy(Each);
  }
  if (Passed || Level != Severity::Error)
    return Passed;
  printNote("for a library that you do not build, link its shared form, or let "
            "the CPU device use the host's copy with "
            "-Wno-error=offload-host-symbol");
  return false;
}

bool reportStaleGlobals(ArrayRef<StaleGlobal> Globals, Severity Level) {
  if (Level == Severity::Ignored)
    return true;
  for (const StaleGlobal &Each : Globals) {
    report(Level, Warning::StaleGlobal, Each.Place,
           "the host sets '" + Each.Name + "' (in " + Each.Writer +
               "), but device code reads a copy that no directive "
               "updates (in " +
               Each.Reader + ")");
    if (StringRef(Each.Place).rsplit('.').second.starts_with_insensitive("f"))
      printNote("give it '!$acc declare create(" + Each.Name +
                ")' and 'update device(" + Each.Name + ")'");
    else
      printNote("give it '#pragma acc declare create(" + Each.Name +
                ")' and 'update device(" + Each.Name +
                ")', or __attribute__((target(mic))) and 'in(" + Each.Name +
                ")'");
  }
  return Globals.empty() || Level != Severity::Error;
}

bool reportInitialisers(ArrayRef<RepeatedInitialiser> Repeated,
                        Severity Level) {
  if (Level == Severity::Ignored)
    return true;
  bool Passed = true;
  for (const RepeatedInitialiser &Each : Repeated) {
    // Objects from release 0.1.0 record no values, and must still link.
    Severity Own = Each.IsFromOldObject ? Severity::Warning : Level;
    Passed &= Own != Severity::Error;
    report(Own, Warning::RepeatedInitializer, Each.Place,
           "device code uses '" + Each.Name + "', whose initializer " +
               Each.Cause + " and would run again on the device");
    printNote(
        Each.IsFromOldObject
            ? "compile the file that defines it again"
            : "give '" + Each.Name +
                  "' a constant initializer and set it in 'main', or pass "
                  "the region what it needs in a data clause");
  }
  return Passed;
}

bool reportGpuObstacles(ArrayRef<std::string> Obstacles, Severity Level) {
  if (Obstacles.empty() || Level == Severity::Ignored)
    return true;
  for (const std::string &Obstacle : Obstacles)
    report(Level, Warning::CpuOnly, "", Obstacle + "; a GPU cannot run that");
  bool IsError = Level == Severity::Error;
  printNote(Twine(IsError ? "" : "every region will run on the CPU device; ") +
            "for a GPU, move such code out of the regions, or put it under 'if "
            "(!acc_on_device(acc_device_nvidia))'");
  return !IsError;
}

} // namespace

void explainUndefined(const Images &Built, StringRef LinkerLog) {
  for (const Import &Each : Built.Imports)
    if (std::string Name = demangle(Each.Symbol);
        LinkerLog.contains("reference to `" + Name + "'") ||
        LinkerLog.contains("undefined symbol: " + Name + "\n")) {
      printError(describeUse(Each) + ", which nothing defines");
      printRemedy(Each);
    }
}

void explainIccObject(StringRef Path, StringRef Bytes) {
  // Only Intel's own libraries define these.
  for (StringRef Symbol :
       {"__offload_register_image", "__offload_target_acquire",
        "__intel_new_feature_proc_init", "_intel_fast_mem"})
    if (Bytes.contains(Symbol))
      return printNote("'" + Path +
                       "' was compiled by Intel's compiler, and "
                       "needs its libraries; remove it, as with 'make clean', "
                       "and compile its source again");
}

static void printLoopRemarks(const std::set<LoopRemark> &Remarks) {
  StringRef Heading;
  unsigned LastLine = 0;
  for (const auto &[Code, Line, Text] : Remarks) {
    // The optimiser may copy a loop for special cases, such as no inner trips.
    // A number of lanes sorts before any reason for having none.
    if (std::exchange(LastLine, Line) == Line && Line && Heading == Code)
      continue;
    if (std::exchange(Heading, Code) != Code)
      errs() << "On the CPU device, " << Code << ":\n";
    errs() << fmt::format("{:>7}, {}\n", Line ? std::to_string(Line) : "?",
                          Text);
  }
}

bool reportOnDeviceCode(const Images &Built, StringRef Program,
                        const CommandLine &Command) {
  auto LevelOf = [&](Warning Kind) {
    return severityOf(Kind, Command.Translation.Warnings);
  };
  printLoopRemarks({Built.Loops.begin(), Built.Loops.end()});
  bool Passed = reportImports(Built.Imports, Program,
                              LevelOf(Warning::HostSymbol), Command.StandsFor);
  Passed &=
      reportStaleGlobals(Built.StaleGlobals, LevelOf(Warning::StaleGlobal));
  Passed &= reportInitialisers(Built.RepeatedInitialisers,
                               LevelOf(Warning::RepeatedInitializer));
  if (Severity Level = LevelOf(Warning::CpuOnly);
      !Built.CudaFailure.empty() && Level != Severity::Ignored) {
    report(Level, Warning::CpuOnly, "",
           "every region will run on the CPU device, as " + Built.CudaFailure);
    Passed &= Level != Severity::Error;
  }
  if (Built.GpuTakesPortableBranches &&
      LevelOf(Warning::CpuOnly) != Severity::Ignored)
    printNote("code under '__MIC__' needs an x86 processor, so a GPU runs the "
              "host's branches in every file");
  return reportGpuObstacles(Built.GpuObstacles, Command.Link.Cpu
                                                    ? LevelOf(Warning::CpuOnly)
                                                    : Severity::Error) &&
         Passed;
}

} // namespace offloadcc::driver
