// What the driver tells the Fortran compiler, which is a program of its own.
#ifndef OFFLOADCC_FORTRAN_OPTIONS_H
#define OFFLOADCC_FORTRAN_OPTIONS_H

#include "offloadcc/Support/Warnings.h"

namespace offloadcc::fortran {

/// The fields mean what those of the same names do for C.
struct Options {
  bool Checks = false;
  /// `--plain`.
  bool Plain = false;
  bool Info = false;
  bool Managed = false;
  /// `-acc=noautopar`, and `-acc=sync`.
  bool NoAutoParallel = false, NoAsync = false;
  bool ZeroInit = false;
  /// The user gave neither -O nor -g.
  bool OptimisesKernels = false;
  /// `-Werror`, and `-w`.
  bool WarningsAreErrors = false, NoWarnings = false;
  std::vector<WarningSwitch> Warnings;
};

/// How each choice is spelled among the arguments of `flang -fc1`.
struct OptionFlag {
  llvm::StringLiteral Spelling;
  bool Options::*Field;
};

/// Followed by the folder that paths are relative to.
inline constexpr llvm::StringLiteral DirectoryFlag = "--directory=";

inline constexpr OptionFlag OptionFlags[] = {
    {"--check", &Options::Checks},
    {"--plain", &Options::Plain},
    {"--info", &Options::Info},
    {"--managed", &Options::Managed},
    {"--no-auto-parallel", &Options::NoAutoParallel},
    {"--no-async", &Options::NoAsync},
    {"--zero-init", &Options::ZeroInit},
    {"--optimise-kernels", &Options::OptimisesKernels}};

} // namespace offloadcc::fortran

#endif
