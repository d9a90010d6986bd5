#include "Fortran/Flags.h"
#include "VendorFlags.h"
#include "offloadcc/Support/Installation.h"
#include "clang/Driver/Types.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc::driver {
namespace {

struct Spelling {
  /// With a final `*` for any text.
  StringLiteral Pattern;
  /// flang's arguments. With none, the flag only tunes or reports.
  StringLiteral Equivalent = "";
};

constexpr Spelling Spellings[] = {
    {"-Mfree", "-ffree-form"},
    {"-Mfreeform", "-ffree-form"},
    {"-Mfixed", "-ffixed-form"},
    {"-Mnofree", "-ffixed-form"},
    {"-Mnofreeform", "-ffixed-form"},
    {"-Mextend", "-ffixed-line-length=132"},
    {"-Mpreprocess", "-cpp"},
    {"-r8", "-fdefault-real-8 -fdefault-double-8"},
    {"-Mr8", "-fdefault-real-8 -fdefault-double-8"},
    {"-i8", "-fdefault-integer-8"},
    {"-r4"},
    {"-i4"},
    {"-Mbackslash", "-fno-backslash"},
    {"-Mnobackslash", "-fbackslash"},
    {"-Msave", "-fno-automatic"},
    {"-byteswapio", "-fconvert=swap"},
    {"-Mbyteswapio", "-fconvert=swap"},
    {"-Mdclchk", "-fimplicit-none"},
    {"-Mallocatable=95", "-fno-realloc-lhs"},
    {"-Mstack_arrays", "-fstack-arrays"},
    {"-Kieee", "-fno-fast-math"},
    {"-fast", "-O3"},
    {"-fastsse", "-O3"},
    {"-C"},

    {"-ffree-line-length-*"},
    {"-fallow-argument-mismatch"},
    {"-fallow-invalid-boz"},
    {"-fbacktrace"},
    {"-fcray-pointer"},
    {"-fmax-errors=*"},
    {"-fno-range-check"},
    {"-frecursive"},
    {"-Wall"},
    {"-Wextra"},
    {"-std=f95"},
    {"-std=f2003"},
    {"-std=f2008"},
    {"-std=gnu"},
    {"-std=legacy"}};

} // namespace

bool isFortranFile(StringRef Path) {
  namespace types = clang::driver::types;
  types::ID Type =
      types::lookupTypeForExtension(sys::path::extension(Path).substr(1));
  return !Path.starts_with("-") &&
         (Type == types::TY_Fortran || Type == types::TY_PP_Fortran) &&
         !Path.ends_with(".i");
}

unsigned readFortranFlag(ArrayRef<const char *> Args, CommandLine &Line) {
  StringRef Word = Args.front();
  if (Word == "-module" && Args.size() > 1) {
    append_values(Line.Clang, "-module-dir", Args[1]);
    return 2;
  }
  if (Word == "-Msecond_underscore" || Word == "-Munixlogical" ||
      Word == "-Mupcase" || Word == "-Monetrip" || Word == "-Mdlines") {
    Line.Errors.push_back(
        "'" + Word.str() +
        "' changes what a program means, and is not supported");
    return 1;
  }
  if (Word == "-stdpar" || Word.starts_with("-stdpar=")) {
    Line.Translation.Managed = true;
    Line.Warnings.emplace_back(
        "-stdpar is read as -gpu=managed; a DO CONCURRENT "
        "outside a compute construct runs on the host");
    return 1;
  }
  for (const Spelling &Row : Spellings)
    if (StringRef Start = Row.Pattern;
        Start.consume_back("*") ? Word.starts_with(Start) : Word == Start) {
      addArguments(Line, Row.Equivalent);
      return 1;
    }
  return 0;
}

std::vector<std::string> fortranDefaults(const CommandLine &Line) {
  std::vector<std::string> Words = {"-I" + privateFile("fortran")};
  if (Line.Translation.OpenACC)
    Words.emplace_back("-fopenacc");
  if (Line.StandsFor == Vendor::Nvidia)
    append_values(Words, "-D__NVCOMPILER=1", "-D__NVCOMPILER_MAJOR__=24",
                  "-D__NVCOMPILER_MINOR__=5", "-D__NVCOMPILER_PATCHLEVEL__=0",
                  "-D__PGI=1", "-D__PGIC__=24", "-D__PGIC_MINOR__=5",
                  "-D__PGIC_PATCHLEVEL__=0");
  return Words;
}

} // namespace offloadcc::driver
