#include "offloadcc/Driver/CommandLine.h"
#include "Arguments.h"
#include "Fortran/Flags.h"
#include "NvcFlags.h"
#include "VendorFlags.h"
#include "offloadcc/Support/Installation.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace offloadcc::driver;
namespace clang_options = clang::options;

namespace offloadcc {
namespace {

bool isNvfortran(StringRef Name) {
  return is_contained({"nvfortran", "pgfortran", "pgf90", "pgf95", "pgf77"},
                      Name);
}

Language languageOf(const CommandLine &Line) {
  return Line.IsFortran ? Language::Fortran : Language::C;
}

Vendor vendorOf(StringRef Name) {
  if (is_contained({"icc", "icpc"}, Name))
    return Vendor::Intel;
  if (is_contained({"nvc", "nvc++", "pgcc", "pgc++", "pgCC"}, Name) ||
      isNvfortran(Name))
    return Vendor::Nvidia;
  return Vendor::None;
}

void readDevices(StringRef List, CommandLine &Line) {
  Line.NamesDevices = true;
  Line.Link.Cpu = Line.Link.Cuda = false;
  for (StringRef Device : split(List, ','))
    if (Device == "cpu")
      Line.Link.Cpu = true;
    else if (Device == "cuda")
      Line.Link.Cuda = true;
    else
      Line.Errors.push_back("--devices takes cpu, cuda or cpu,cuda, not '" +
                            Device.str() + "'");
}

bool readOwnFlag(StringRef Word, CommandLine &Line) {
  if (Word == "--check" || Word == "--no-pipeline" || Word == "--plain")
    Line.Translation.Pipeline = false;
  if (Word == "--emit-source")
    Line.Goal = Task::EmitSource;
  else if (Word == "--lint" || Word == "--migrate")
    Line.Goal = Task::Lint;
  else if (Word == "--check")
    Line.Checks = true;
  else if (Word == "--help" || Word == "-help")
    Line.Goal = Task::Help;
  else if (Word.consume_front("--devices="))
    readDevices(Word, Line);
  else if (Word == "--plain")
    Line.Translation.Optimise = false;
  else if (Word.consume_front("--cuda-path="))
    Line.Link.CudaPath = Word;
  else
    return Word == "--no-pipeline" ||
           readWarningSwitch(Word, Line.Translation.Warnings);
  return true;
}

/// These mean something else, or nothing, without --lint. Gives the number of
/// words that it took.
unsigned readLintFlag(ArrayRef<const char *> Words, CommandLine &Line) {
  StringRef Word = Words.front();
  if (Word == "--fix") {
    Line.Lint.Fixes = true;
  } else if (Word == "--partial" && Line.Lint.Migrates) {
    Line.Lint.IsPartial = true;
  } else if (Word.starts_with("--sarif") && Line.Lint.Migrates) {
    Line.Errors.emplace_back("--sarif is for --lint, not for --migrate");
  } else if (Word == "--sarif" || Word.consume_front("--sarif=")) {
    Line.Lint.Sarif = Word == "--sarif" ? "-" : Word;
  } else if (Word.consume_front("-p=")) {
    Line.Lint.Database = Word;
  } else if (Word == "-p" && Words.size() > 1) {
    Line.Lint.Database = Words[1];
    return 2;
  } else if (Word == "-p") {
    Line.Errors.emplace_back("-p needs the folder of a compile_commands.json");
  } else if (Word.consume_front("-j")) {
    bool IsSeparate = Word.empty() && Words.size() > 1;
    if (StringRef(IsSeparate ? Words[1] : Word)
            .getAsInteger(10, Line.Lint.Threads))
      Line.Errors.emplace_back("-j needs the number of files to check at once");
    return 1 + IsSeparate;
  } else {
    return 0;
  }
  return 1;
}

/// The steps that need the whole of Line.Clang, whatever it was spelled as.
void finish(CommandLine &Line, bool IsCxx) {
  std::vector<std::string> Given = std::exchange(Line.Clang, {});

  Line.Translation.Readable = Line.Goal == Task::EmitSource;
  bool OnlyParses = Line.Goal == Task::EmitSource || Line.Goal == Task::Lint;
  bool ChoosesLevel = false, OptimisesAtLink = false;
  std::vector<std::string> Kept;
  forEachArgument(
      pointersTo(Given),
      [&](const opt::Arg *Parsed, ArrayRef<const char *> Spelling) {
        auto Is = [&](clang_options::ID Id) {
          return Parsed && Parsed->getOption().matches(Id);
        };
        ChoosesLevel |=
            Is(clang_options::OPT_O_Group) ||
            (Is(clang_options::OPT_g_Group) && !Is(clang_options::OPT_g0));
        OptimisesAtLink |= Is(clang_options::OPT_flto_EQ);
        Line.Link.KeepsListings |= Is(clang_options::OPT_save_temps_EQ);
        Line.PrintsVersionNumber |= Is(clang_options::OPT_dumpversion);
        Line.PrintsVersion |= Is(clang_options::OPT__version);
        if (OnlyParses && Is(clang_options::OPT_o))
          Line.SourceOutput = Parsed->getValue();
        else if (OnlyParses && Is(clang_options::OPT_Action_Group))
          return;
        else if (Line.StandsFor == Vendor::Intel &&
                 Is(clang_options::OPT_UNKNOWN))
          Line.Warnings.push_back("ignoring unknown option '" +
                                  std::string(Spelling.front()) + "'");
        else
          Kept.insert(Kept.end(), Spelling.begin(), Spelling.end());
      },
      nullptr, languageOf(Line));

  if (Line.IsFortran)
    Line.Clang.emplace_back("--driver-mode=flang");
  else if (IsCxx)
    Line.Clang.emplace_back("--driver-mode=g++");
  if (OnlyParses)
    append_values(Line.Clang, "-fsyntax-only", "-Qunused-arguments");
  if (Line.StandsFor != Vendor::None) {
    std::vector<std::string> Defaults =
        lenientArguments(Line.IsFortran ? Vendor::None : Line.StandsFor);
    if (!ChoosesLevel)
      Defaults.emplace_back("-O2");
    // As under icc, the heap then starts low enough for a pointer to survive
    // an undeclared function's `int` result.
    if (Line.StandsFor == Vendor::Intel && !is_contained(Kept, "-static-pie"))
      Defaults.emplace_back("-no-pie");
    addQuietArguments(Line, Defaults);
  }
  // The GNU linker needs this plugin, which conda-forge's LLVM lacks.
  if (OptimisesAtLink && !sys::fs::exists(sys::path::parent_path(clangPath()) +
                                          "/../lib/LLVMgold.so"))
    addQuietArguments(Line, {"-fuse-ld=lld"});
  Line.OptimisesKernels = !ChoosesLevel && Line.StandsFor == Vendor::None;
  if (Line.Checks && Line.Link.Cuda)
    Line.Errors.emplace_back(
        "--check works on the CPU device; leave cuda out of --devices");
  Line.Translation.FindsRaces = Line.Checks && !OnlyParses;
  Line.Translation.LintOnly = Line.Goal == Task::Lint;
  append_range(Line.Clang, Kept);
  if (Line.IsFortran)
    addQuietArguments(Line, fortranDefaults(Line));
}

} // namespace

CommandLine parseCommandLine(StringRef Name, ArrayRef<const char *> Args) {
  CommandLine Line;
  Line.StandsFor = vendorOf(Name);
  Line.Translation.Nvc = Line.StandsFor == Vendor::Nvidia;
  Line.Translation.Icc = Line.StandsFor == Vendor::Intel;
  // Clang's driver would hand a Fortran file to GCC, which drops its
  // directives.
  Line.IsFortran =
      Name == "offloadfc" || isNvfortran(Name) || any_of(Args, isFortranFile);
  Line.Link.ImpliesCxx = Line.StandsFor == Vendor::Intel || Line.IsFortran;
  if (Line.StandsFor != Vendor::None)
    for (Warning Kind :
         {Warning::PointerArray, Warning::UnknownLength, Warning::HostSymbol})
      Line.Translation.Warnings.push_back({Kind, WarningSwitch::NoError});

  Line.Lint.Migrates = is_contained(Args, StringRef("--migrate"));
  bool Lints = Line.Lint.Migrates || is_contained(Args, StringRef("--lint"));
  forEachArgument(
      Args,
      [&](const opt::Arg *, ArrayRef<const char *> Spelling) {
        Line.Clang.insert(Line.Clang.end(), Spelling.begin(), Spelling.end());
      },
      [&](ArrayRef<const char *> Rest) {
        if (unsigned Taken = Lints ? readLintFlag(Rest, Line) : 0)
          return Taken;
        if (unsigned Taken = Line.IsFortran ? readFortranFlag(Rest, Line) : 0)
          return Taken;
        return readOwnFlag(Rest.front(), Line) ? 1 : readVendorFlag(Rest, Line);
      },
      languageOf(Line));
  applyNvcRequests(Line);
  finish(Line, Name.contains("++") || Name == "icpc" || Name == "pgCC");
  return Line;
}

} // namespace offloadcc
