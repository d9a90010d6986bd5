#include "VendorFlags.h"
#include "Arguments.h"
#include "NvcFlags.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Translate/Translate.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offloadcc::driver {
namespace {

enum Form {
  /// The spelling alone.
  Exact,
  /// The spelling, and then anything.
  Prefix,
  /// The spelling, and then perhaps `=`, `:` or `,` and a value.
  MayHaveValue,
  /// The same, but the value is otherwise the next word.
  NeedsValue,
  /// The spelling, and then numbers with commas between them.
  Numbered
};

struct Flag {
  StringLiteral Spelling;
  Form Shape;
  /// Clang's arguments that mean the same. With none and no Apply, the flag
  /// tunes or reports, and changes no result.
  StringLiteral Equivalent = "";
  void (*Apply)(StringRef Value, CommandLine &Line) = nullptr;
};

void setOffloadMode(StringRef Value, CommandLine &Line) {
  if (Value.empty() || Value == "mandatory")
    Line.Translation.Offload = OffloadMode::Mandatory;
  else if (Value == "optional")
    Line.Translation.Offload = OffloadMode::Optional;
  else if (Value == "none")
    Line.Translation.Offload = OffloadMode::None;
  else
    Line.Errors.push_back("-qoffload takes mandatory, optional or none, not '" +
                          Value.str() + "'");
}

void turnOffloadOff(StringRef, CommandLine &Line) {
  Line.Translation.Offload = OffloadMode::None;
}

void markEverything(StringRef Value, CommandLine &Line) {
  Line.Translation.MarkEverything = !Value.equals_insensitive("none");
}

/// One source serves the host and the device, so an option that changes what it
/// means applies to both, or is refused.
void readDeviceMeaning(StringRef Word, CommandLine &Line) {
  if (Word == "-no-ansi-alias" || Word == "-fno-strict-aliasing")
    addArguments(Line, "-fno-strict-aliasing");
  else if (Word == "-fwrapv" || Word == "-fno-strict-overflow")
    addArguments(Line, Word);
  else if (any_of(ArrayRef<StringRef>{"-funsigned-char", "-fshort-enums",
                                      "-fpack-struct", "-Zp", "-include",
                                      "-imacros"},
                  [&](StringRef Start) { return Word.starts_with(Start); }) &&
           !is_contained(Line.Clang, Word))
    Line.Errors.push_back("'" + Word.str() +
                          "' cannot apply to the device alone; give it to the "
                          "compiler itself");
}

/// Reads the options that a build gives for the device alone. The rest of them
/// tune the card's code.
void readDeviceOptions(StringRef Text, CommandLine &Line) {
  // Some makefiles protect the quotes from the shell.
  if (Text.size() > 1 && Text.starts_with('"') && Text.ends_with('"'))
    Text = Text.drop_front().drop_back();
  BumpPtrAllocator Strings;
  StringSaver Saver(Strings);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    std::string Word = Words[Index];
    StringRef Option = StringRef(Words[Index]).take_front(2);
    if (!is_contained({"-D", "-U", "-I", "-L", "-l"}, Option)) {
      readDeviceMeaning(Word, Line);
      continue;
    }
    if (Word == Option && Index + 1 < Words.size())
      Word += Words[++Index];
    if (Word == Option)
      Line.Errors.push_back("'" + Word + "' in -qoffload-option needs a value");
    else if (Option == "-L")
      Line.Link.DeviceFolders.push_back(Word.substr(2));
    else if (Option == "-l")
      Line.Link.DeviceLibraries.push_back(Word.substr(2));
    else
      Line.Translation.DeviceArguments.push_back(Word);
  }
}

/// The value is `mic,TOOL,OPTIONS`.
void readDeviceToolOptions(StringRef Value, CommandLine &Line) {
  auto [Tool, Text] = Value.split(',').second.split(',');
  if (Tool != "as")
    readDeviceOptions(Text, Line);
}

void readReportPhases(StringRef Value, CommandLine &Line) {
  Line.Translation.Info |= is_contained(splitWords(Value, ","), "offload");
}

void buildNatively(StringRef, CommandLine &Line) {
  Line.Warnings.emplace_back(
      "-mmic builds for this machine, with __MIC__ undefined");
}

void setFloatingPointModel(StringRef Values, CommandLine &Line) {
  for (StringRef Value : splitWords(Values, ","))
    if (Value == "fast=2")
      addArguments(Line, "-ffast-math -fno-finite-math-only");
    else if (Value.starts_with("fast"))
      addArguments(Line, "-fassociative-math -freciprocal-math -fno-math-errno "
                         "-fno-signed-zeros -fno-trapping-math");
    else if (Value == "strict")
      addArguments(Line, "-ffp-model=strict");
    else if (Value == "consistent")
      addArguments(Line, "-fno-fast-math -ffp-contract=off");
    else if (Value == "double" || Value == "extended")
      addArguments(Line, "-fno-fast-math -ffp-eval-method=" + Value.str());
    else if (Value == "except")
      addArguments(Line, "-ffp-exception-behavior=strict");
    else if (Value != "no-except")
      addArguments(Line, "-fno-fast-math");
}

void flushDenormals(StringRef, CommandLine &Line) {
  addQuietArguments(Line, {"-mdaz-ftz"});
}

void keepDenormals(StringRef, CommandLine &Line) {
  addQuietArguments(Line, {"-mno-daz-ftz"});
}

void packStructs(StringRef Bytes, CommandLine &Line) {
  // 16 is the default, and leaves wider members aligned.
  if (Bytes != "16")
    Line.Clang.push_back("-fpack-struct=" +
                         (Bytes.empty() ? "1" : Bytes.str()));
}

void setAliasing(StringRef Value, CommandLine &Line) {
  addArguments(Line, Value == "traditional" ? "-fno-strict-aliasing"
                                            : "-fstrict-aliasing");
}

void refuseLayout(StringRef, CommandLine &Line) {
  Line.Errors.emplace_back("-Mnodalign is not supported; use '#pragma pack(4)' "
                           "around the structs that need it");
}

/// The arguments that find MKL's headers and libraries, if it is installed.
std::vector<std::string> findMkl() {
  auto Root = sys::Process::GetEnv("MKLROOT");
  if (Root && sys::fs::exists(*Root + "/include/mkl.h")) {
    std::string Folder = *Root + "/lib/intel64";
    if (!sys::fs::is_directory(Folder))
      Folder = *Root + "/lib";
    return {"-idirafter", *Root + "/include", "-L" + Folder, "-rpath", Folder};
  }
  if (sys::fs::exists("/usr/include/mkl/mkl.h"))
    return {"-idirafter", "/usr/include/mkl"};
  return {};
}

void useMkl(StringRef, CommandLine &Line) {
  std::vector<std::string> Words = findMkl();
  if (Words.empty()) {
    Line.Warnings.emplace_back("-mkl: MKL is not installed, so it is left out; "
                               "install libmkl-dev or set MKLROOT");
    return;
  }
  Words.emplace_back("-lmkl_rt");
  addQuietArguments(Line, Words);
}

void useTbb(StringRef, CommandLine &Line) {
  addQuietArguments(Line, {"-ltbb"});
}

void useCxxLibrary(StringRef, CommandLine &Line) {
  addQuietArguments(Line, {"-lstdc++"});
}

void printVersion(StringRef, CommandLine &Line) {
  Line.PrintsVersion = Line.PrintsLongVersion = true;
}

void turnOpenAccOn(StringRef, CommandLine &Line) {
  Line.Translation.OpenACC = true;
}

void turnOpenAccOff(StringRef, CommandLine &Line) {
  Line.Translation.OpenACC = false;
}

void readInfo(StringRef Value, CommandLine &Line) {
  Line.Translation.Info |=
      Value.empty() || any_of(splitWords(Value, ","), [](StringRef Word) {
        return Word == "all" || Word.starts_with("acc");
      });
}

void setProcessor(StringRef Value, CommandLine &Line) {
  if (Value == "native" || Value == "host")
    addArguments(Line, "-march=native");
}

void setCxxStandard(StringRef Year, CommandLine &Line) {
  Line.Clang.push_back("-std=gnu++" + Year.str());
}

// The first row that matches is used. Intel's are given without the q.
constexpr Flag Flags[] = {
    {"-openmp", MayHaveValue, "-fopenmp"},
    {"-openmp-simd", Exact, "-fopenmp-simd"},
    {"-openmp-", Prefix},
    {"-no-openmp", Exact, "-fno-openmp"},
    {"-no-openmp-", Prefix},
    {"-offload", MayHaveValue, "", setOffloadMode},
    {"-no-offload", Exact, "", turnOffloadOff},
    {"-offload-attribute-target", NeedsValue, "", markEverything},
    {"-offload-option", NeedsValue, "", readDeviceToolOptions},
    {"-offload-arch", NeedsValue},
    {"-offload-build", Exact},
    {"-offload-copts", NeedsValue, "", readDeviceOptions},
    {"-offload-ldopts", NeedsValue, "", readDeviceOptions},
    {"-mmic", Exact, "-march=native -DOFFLOADCC_DEVICE_PASS", buildNatively},
    {"-mkl", MayHaveValue, "", useMkl},
    {"-tbb", Exact, "", useTbb},
    {"-cxxlib", MayHaveValue, "", useCxxLibrary},
    {"-xHost", Exact, "-march=native"},
    {"-xhost", Exact, "-march=native"},
    {"-xHOST", Exact, "-march=native"},
    {"-xSSE2", Exact},
    {"-xSSE3", Exact, "-msse3"},
    {"-xSSSE3", Exact, "-mssse3"},
    {"-xSSE4.1", Exact, "-msse4.1"},
    {"-xSSE4.2", Exact, "-msse4.2"},
    {"-xsse4.2", Exact, "-msse4.2"},
    {"-xAVX", Exact, "-mavx"},
    {"-xavx", Exact, "-mavx"},
    {"-xCORE-AVX-I", Exact, "-march=core-avx-i"},
    {"-xAVX2", Exact, "-march=core-avx2"},
    {"-xCORE-AVX2", Exact, "-march=core-avx2"},
    {"-xcore-avx2", Exact, "-march=core-avx2"},
    {"-xCORE-AVX512", Exact, "-march=x86-64-v4"},
    {"-xCOMMON-AVX512", Exact, "-march=x86-64-v4"},
    {"-xMIC-AVX512", Exact, "-march=x86-64-v4"},
    {"-xmic-avx512", Exact, "-march=x86-64-v4"},
    {"-ax", Prefix},
    {"-fast", Exact, "-O3 -march=native -fno-math-errno"},
    {"-fastsse", Exact, "-O3 -march=native -fno-math-errno"},
    {"-fp-model", NeedsValue, "", setFloatingPointModel},
    {"-fp-speculation", NeedsValue},
    {"-fimf-", Prefix},
    {"-fast-transcendentals", Exact},
    {"-no-fast-transcendentals", Exact},
    {"-no-prec-div", Exact, "-freciprocal-math"},
    {"-no-prec-sqrt", Exact},
    {"-prec-div", Exact, "-fno-reciprocal-math"},
    {"-prec-", Prefix},
    {"-fma", Exact},
    {"-no-fma", Exact, "-ffp-contract=off"},
    {"-ftz", Exact, "", flushDenormals},
    {"-no-ftz", Exact, "", keepDenormals},
    {"-Zp", Exact, "", packStructs},
    {"-Zp", Numbered, "", packStructs},
    {"-mp1", Exact},
    {"-ansi-alias", Exact, "-fstrict-aliasing"},
    {"-no-ansi-alias", Exact, "-fno-strict-aliasing"},
    {"-fno-alias", Exact},
    {"-fno-fnalias", Exact},
    {"-fargument-noalias", Prefix},
    {"-restrict", Exact, "-Drestrict=__restrict"},
    {"-intel-extensions", Exact},
    {"-sox", MayHaveValue},
    {"-fsource-asm", Exact},
    {"-fcode-asm", Exact},
    {"-mt_mpi", Exact},
    {"-traceback", Exact, "-fno-omit-frame-pointer"},
    {"-debug", MayHaveValue, "-g"},
    {"-opt-streaming-stores", NeedsValue},
    {"-opt-report-file", NeedsValue},
    {"-opt-report-phase", NeedsValue, "", readReportPhases},
    {"-opt-report-routine", NeedsValue},
    {"-opt-", Prefix},
    {"-no-opt-", Prefix},
    {"-override-limits", Exact},
    {"-vec", Exact},
    {"-vec-", Prefix},
    {"-no-vec", Exact, "-fno-vectorize"},
    {"-simd", Exact},
    {"-no-simd", Exact},
    {"-parallel", Exact},
    {"-par-", Prefix},
    {"-guide", Prefix},
    {"-unroll", Prefix},
    {"-funroll-all-loops", Exact, "-funroll-loops"},
    {"-inline-", Prefix},
    {"-no-inline-", Prefix},
    {"-ip", Exact},
    {"-ipo", Prefix},
    {"-no-ip", Prefix},
    {"-align", Exact},
    {"-mP2OPT_", Prefix},
    {"-mP3OPT_", Prefix},
    {"-mGLOB_", Prefix},
    {"-mCG_", Prefix},
    {"-static-intel", Exact},
    {"-shared-intel", Exact},
    {"-limf", Exact, "-lm"},
    {"-lsvml", Exact},
    {"-lirc", Exact},
    {"-lintlc", Exact},
    {"-liomp5", Exact},
    {"-use-intel-optimized-headers", Exact},
    {"-i-static", Exact},
    {"-i-dynamic", Exact},
    {"-diag-disable", NeedsValue},
    {"-diag-enable", NeedsValue},
    {"-diag-error", NeedsValue},
    {"-diag-warning", NeedsValue},
    {"-diag-remark", NeedsValue},
    {"-watch", MayHaveValue},
    {"-Wcheck", Exact},
    {"-Wremarks", Exact},
    {"-w0", Exact, "-w"},
    {"-w", Numbered},
    {"-wd", Numbered},
    {"-we", Numbered},
    {"-wn", Numbered},
    {"-wr", Numbered},
    {"-ww", Numbered},
    {"-V", Exact, "", printVersion},

    {"-acc", MayHaveValue, "", readAcc},
    {"-gpu", MayHaveValue, "", readGpu},
    {"-ta", NeedsValue, "", readAccelerator},
    {"-target=", Prefix, "", readAccelerator},
    {"-noacc", Exact, "", turnOpenAccOff},
    {"-mp", MayHaveValue, "-fopenmp", readOpenMpTarget},
    {"-stdpar", MayHaveValue, "", readStdpar},
    {"-nostdpar", Exact},
    {"-nomp", Exact, "-fno-openmp"},
    {"-Minfo", MayHaveValue, "", readInfo},
    {"-Muchar", Exact, "-funsigned-char"},
    {"-Mschar", Exact, "-fsigned-char"},
    {"-Mflushz", Exact, "", flushDenormals},
    {"-Mdaz", Exact, "", flushDenormals},
    {"-Mnoflushz", Exact, "", keepDenormals},
    {"-Mnodaz", Exact, "", keepDenormals},
    {"-Mnodalign", Exact, "", refuseLayout},
    {"-Mnobuiltin", Exact, "-fno-builtin"},
    {"-Mnoopenmp", Exact, "-fno-openmp"},
    {"-Mfcon", Exact, "-cl-single-precision-constant"},
    {"-Mnofma", Exact, "-ffp-contract=off"},
    {"-tp", NeedsValue, "", setProcessor},
    {"-O4", Exact, "-O3"},
    {"-gopt", Exact, "-g"},
    {"-cuda", Exact, "", useCudaRuntime},
    {"-Mcuda", MayHaveValue, "", useCudaRuntime},
    {"-cudalib", MayHaveValue, "", useCudaLibraries},
    {"-Mcudalib", MayHaveValue, "", useCudaLibraries},
    {"-Ktrap", NeedsValue, "", enableTraps},
    {"-Kpic", Exact, "-fPIC"},
    {"-KPIC", Exact, "-fPIC"},
    {"-noswitcherror", Exact},
    {"-silent", Exact, "-w"},
    {"-acclibs", Exact},
    {"-nvmalloc", Exact},
    {"-static-nvidia", Exact},
    {"-Bstatic_pgi", Exact},
    {"-c++libs", Exact, "", useCxxLibrary},
    {"-pgc++libs", Exact, "", useCxxLibrary},
    {"-Kieee", Exact, "-fno-fast-math"},
    {"-Knoieee", Exact},
    {"-alias", MayHaveValue, "", setAliasing},
    {"-c89", Exact, "-std=gnu89"},
    {"-c99", Exact, "-std=gnu99"},
    {"-c11", Exact, "-std=gnu11"},
    {"-c17", Exact, "-std=gnu17"},
    {"-c18", Exact, "-std=gnu17"},
    {"--c++", Numbered, "", setCxxStandard},
    {"--restrict", Exact, "-Drestrict=__restrict"},
    {"--diag_suppress", NeedsValue},
    {"--diag_warning", NeedsValue},
    {"--display_error_number", Exact},
    {"--diag_error", NeedsValue},
    {"--diag_remark", NeedsValue},
    {"--brief_diagnostics", Exact},
    {"--gnu", Exact},
    {"--gnu_extensions", Exact},
    {"--no_gnu_extensions", Exact},
    {"--exceptions", Exact, "-fexceptions"},
    {"--no_exceptions", Exact, "-fno-exceptions"},
    {"--rtti", Exact, "-frtti"},
    {"--no_rtti", Exact, "-fno-rtti"},

    // GCC's, which CMake's FindOpenACC gives and Clang has another use for.
    {"-fopenacc", Exact, "", turnOpenAccOn},
    {"-fopenacc-", Prefix},
    {"-fno-openacc", Exact, "", turnOpenAccOff},
};

/// What follows the spelling, if \p Word is \p Row's flag.
std::optional<StringRef> match(const Flag &Row, StringRef Word) {
  if (!Word.consume_front(Row.Spelling))
    return std::nullopt;
  switch (Row.Shape) {
  case Prefix:
    return Word;
  case Numbered:
    if (!Word.empty() && Word.ltrim("0123456789,").empty())
      return Word;
    return std::nullopt;
  case MayHaveValue:
  case NeedsValue:
    if (Word.find_first_of("=:,") == 0)
      return Word.drop_front();
    [[fallthrough]];
  case Exact:
    return Word.empty() ? std::optional(Word) : std::nullopt;
  }
  llvm_unreachable("unknown form");
}

} // namespace

SmallVector<StringRef> splitWords(StringRef Text, StringRef Separators) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, Separators);
  return Words;
}

void addArguments(CommandLine &Line, StringRef Words) {
  for (StringRef Word : splitWords(Words, " "))
    Line.Clang.push_back(Word.str());
}

unsigned readVendorFlag(ArrayRef<const char *> Args, CommandLine &Line) {
  StringRef Written = Args.front();
  if (unsigned Taken = readNvcOnlyFlag(Args, Line))
    return Taken;
  std::string Word =
      Written.starts_with("-q") ? "-" + Written.substr(2).str() : Written.str();
  for (const Flag &Row : Flags) {
    std::optional<StringRef> Value = match(Row, Word);
    if (!Value)
      continue;
    bool TakesNext = Row.Shape == NeedsValue && Word == Row.Spelling;
    if (TakesNext && Args.size() == 1) {
      Line.Errors.push_back("'" + Written.str() + "' needs a value");
      return 1;
    }
    addArguments(Line, Row.Equivalent);
    if (Row.Apply)
      Row.Apply(TakesNext ? StringRef(Args[1]) : *Value, Line);
    return TakesNext ? 2 : 1;
  }
  // nvc tunes with dozens of -Mword flags; cc's -M flags are in capitals.
  return Written.size() > 2 && Written.starts_with("-M") && isLower(Written[2]);
}

std::vector<std::string> lenientArguments(Vendor Compiler) {
  if (Compiler == Vendor::None)
    return {};
  // Clang deprecates compiling a .c file as C++, which icpc and nvc++ do.
  std::vector<std::string> Words = {"-fcommon", "-Wno-deprecated"};
  for (const char *Warning : LenientWarnings)
    Words.push_back(std::string("-Wno-error=") + Warning);
  Words.emplace_back("-Wno-unknown-warning-option");
  if (Compiler == Vendor::Nvidia)
    append_range(Words, nvcDefaults());
  if (Compiler != Vendor::Intel)
    return Words;
  // Programs hide their directives from other compilers behind these.
  append_values(Words, "-D__INTEL_COMPILER=1600", "-D__INTEL_COMPILER_UPDATE=3",
                "-D__INTEL_COMPILER_BUILD_DATE=20160415",
                "-D__pragma(...)=_Pragma(#__VA_ARGS__)");
  // icc kept a block's locals until the function returned, and let a function
  // end without its result.
  append_values(Words, "-Xclang", "-disable-lifetime-markers",
                "-fno-strict-return");
  // Clang takes it that `new` aligns what a class asks for; icc did not.
  Words.emplace_back("-faligned-allocation");
  append_values(Words, "-idirafter", privateFile("include/icc"));
  // Intel's set-up script put MKL on the search paths.
  append_range(Words, findMkl());
  return Words;
}

void dropOtherLanguagesStandard(SmallVectorImpl<const char *> &Args) {
  // The job ends with `-x LANGUAGE FILE`.
  bool IsCxx = StringRef(Args[Args.size() - 2]).contains("++");
  erase_if(Args, [&](StringRef Word) {
    return Word.starts_with("-std=") && Word.contains("++") != IsCxx;
  });
}

void addQuietArguments(CommandLine &Line, ArrayRef<std::string> Words) {
  // flang can only keep quiet about all its arguments, and lacks Clang's for
  // floating-point exceptions and denormals.
  if (Line.IsFortran) {
    Line.Clang.emplace_back("-Qunused-arguments");
    return forEachArgument(
        pointersTo(Words),
        [&](const opt::Arg *Parsed, ArrayRef<const char *> Spelling) {
          if (!Parsed->getOption().matches(clang::options::OPT_UNKNOWN))
            append_range(Line.Clang, Spelling);
        },
        nullptr, Language::Fortran);
  }
  Line.Clang.emplace_back("--start-no-unused-arguments");
  append_range(Line.Clang, Words);
  Line.Clang.emplace_back("--end-no-unused-arguments");
}

} // namespace offloadcc::driver
