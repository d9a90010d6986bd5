// Our part of one file's compile. Flang.cpp calls these in order, and since
// flang's headers make that file C++17, so is this one.
#ifndef OFFLOADCC_FORTRAN_STAGES_H
#define OFFLOADCC_FORTRAN_STAGES_H

#include "Markers.h"

namespace llvm {
class Module;
} // namespace llvm
namespace mlir {
class ModuleOp;
} // namespace mlir

namespace offloadcc::fortran {

/// What lowering tells the stages after it. Names are those of symbols.
struct Lowered {
  struct Kernel {
    std::string Name, Body;
    Place At;
  };
  std::vector<Kernel> Kernels;
  /// The variables that the device has its own copies of.
  std::vector<std::string> Globals;
  /// To be run at start-up.
  std::vector<std::string> Constructors;
  /// Those with `routine`.
  std::vector<std::string> Routines;
};

struct Compilation {
  explicit Compilation(const Options &Opts) : Opts(Opts), Diags(Opts) {}

  const Options &Opts;
  Diagnostics Diags;
  /// As the command line names it.
  std::string Input;
  unsigned OptLevel = 0;
  MarkedSource Source;
  /// The symbols of the modules' variables in `declare`, and whether each is in
  /// `link`. flang marks only those that this file defines.
  llvm::StringMap<bool> Declared;
  /// For each procedure with an interface, the arguments that it only reads.
  llvm::StringMap<std::vector<bool>> ReadOnlyArguments;
  Lowered Result;
};

/// Turns the markers and flang's `acc` operations into calls of the runtime,
/// and regions into kernels. Returns false after an error.
bool lowerModule(mlir::ModuleOp Module, Compilation &Job);

/// Adds the checks and the device's unit to \p Module, which is not optimised
/// yet. \p HasDebugInfo is false if the user asked for none.
bool finishModule(llvm::Module &Module, Compilation &Job, bool HasDebugInfo);

/// Runs flang's front end with \p Args.
bool runFlang(llvm::ArrayRef<const char *> Args, const Options &Opts);

} // namespace offloadcc::fortran

#endif
