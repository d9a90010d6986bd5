#include "ListedCommand.h"
#include "Arguments.h"
#include "offloadcc/Support/Files.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;
using namespace clang::options;

namespace offloadcc::driver {
namespace {

bool changesMeaning(const opt::Option &Flag) {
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

/// Leaves out such as `-march=armv8-a`, for which Clang would stop.
bool isForAnotherProcessor(const opt::Arg &Parsed) {
  return Parsed.getOption().matches(OPT_march_EQ) &&
         Parsed.getValue() != StringRef("native") &&
         X86::parseArchX86(Parsed.getValue(), /*Only64Bit=*/true) ==
             X86::CK_None;
}

std::vector<std::string> meaningfulArguments(ArrayRef<const char *> Args) {
  std::vector<std::string> Kept;
  // `-Wp,-D,X` and `-Xpreprocessor -D -Xpreprocessor X` both give `-D X`.
  std::vector<const char *> ForPreprocessor;
  BumpPtrAllocator Strings;
  forEachArgument(Args, [&](const opt::Arg *Parsed, auto Spelling) {
    if (!Parsed)
      return;
    const opt::Option &Flag = Parsed->getOption();
    if (Flag.matches(OPT_Wp_COMMA) || Flag.matches(OPT_Xpreprocessor))
      for (StringRef Value : Parsed->getValues())
        ForPreprocessor.push_back(StringSaver(Strings).save(Value).data());
    else if (changesMeaning(Flag) && !isForAnotherProcessor(*Parsed))
      append_range(Kept, Spelling);
  });
  if (!ForPreprocessor.empty())
    append_range(Kept, meaningfulArguments(ForPreprocessor));
  return Kept;
}

/// The arguments that the MPI wrapper at \p Path gives its compiler.
std::vector<std::string> askWrapper(StringRef Path) {
  ScratchFile Output;
  if (errorToBool(Output.write("")) ||
      sys::ExecuteAndWait(Path, {Path, "-show"}, std::nullopt,
                          {"", StringRef(Output.path()), ""},
                          /*SecondsToWait=*/30) != 0)
    return {};
  auto Shown = MemoryBuffer::getFile(Output.path());
  BumpPtrAllocator Strings;
  StringSaver Saver(Strings);
  SmallVector<const char *> Words;
  if (Shown)
    cl::TokenizeGNUCommandLine((*Shown)->getBuffer(), Saver, Words);
  return meaningfulArguments(Words);
}

/// What finds `mpi.h` for \p Wrapper. A database is data, so the program that
/// it names is not run: a wrapper on PATH is asked instead.
std::vector<std::string> mpiArguments(StringRef Wrapper) {
  std::string Beside =
      (sys::path::parent_path(sys::path::parent_path(Wrapper)) + "/include")
          .str();
  if (sys::path::is_absolute(Wrapper) && sys::fs::exists(Beside + "/mpi.h"))
    return {"-I", Beside};
  static StringMap<std::vector<std::string>> Answers;
  auto [Answer, IsNew] = Answers.try_emplace(sys::path::filename(Wrapper));
  for (StringRef Name : {Answer->first(), StringRef("mpicc")})
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name);
        IsNew && Path && Answer->second.empty())
      Answer->second = askWrapper(*Path);
  return Answer->second;
}

} // namespace

CommandLine parseListedCommand(ArrayRef<std::string> Words) {
  // Debian's wrappers have names such as mpicc.openmpi.
  StringRef Name = sys::path::filename(Words.front());
  StringRef Stem = Name.split('.').first;
  bool IsMpi = is_contained({"mpicc", "mpicxx", "mpic++", "mpiCC", "mpigcc",
                             "mpigxx", "mpiicc", "mpiicpc", "mpiicx", "mpiicpx",
                             "mpif77", "mpif90", "mpifort"},
                            Stem);
  // The compiler whose flags each of these takes.
  Name = StringSwitch<StringRef>(Stem)
             .Cases({"icx", "mpiicc", "mpiicx"}, "icc")
             .Cases({"icpx", "mpiicpc", "mpiicpx"}, "icpc")
             .Cases({"mpicxx", "mpiCC", "mpigxx"}, "c++")
             .Default(Name);
  CommandLine Line = parseCommandLine(Name, pointersTo(Words.drop_front()));
  if (!Line.IsFortran)
    Line.Clang = meaningfulArguments(pointersTo(Line.Clang));
  if (IsMpi)
    append_range(Line.Clang, mpiArguments(Words.front()));
  return Line;
}

} // namespace offloadcc::driver
