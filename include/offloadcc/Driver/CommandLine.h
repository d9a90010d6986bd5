// Sorts a command line into what is ours and what is Clang's.
#ifndef OFFLOADCC_DRIVER_COMMANDLINE_H
#define OFFLOADCC_DRIVER_COMMANDLINE_H

#include "offloadcc/Directive/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace offloadcc {

enum class Task { Build, EmitSource, Lint, Help };

/// Whose compiler the command's name stands in for.
enum class Vendor { None, Intel, Nvidia };

struct LinkOptions {
  /// `--devices=`.
  bool Cpu = true, Cuda = false;
  /// Cuda comes from one of nvc's flags, so the link goes on without a GPU
  /// image that cannot be built.
  bool CudaIsImplied = false;
  std::string CudaPath;
  /// The values of `-L` and `-l` in `-qoffload-option`.
  std::vector<std::string> DeviceFolders, DeviceLibraries;
  /// icc links the C++ library when it is needed, as icpc does.
  bool ImpliesCxx = false;
  /// `-save-temps`.
  bool KeepsListings = false;
};

/// What nvc's flags ask for, to be acted on once all have been read.
struct NvcRequests {
  /// Whether the last flag that names a kind of device names a GPU.
  std::optional<bool> Gpu;
  /// The libraries of `-cuda` and `-cudalib`, without `lib`.
  std::vector<std::string> CudaLibraries;
};

struct LintOptions {
  /// `-p`: a compilation database, or its folder.
  std::string Database;
  /// Where to write SARIF; `-` is stdout.
  std::string Sarif;
  bool Fixes = false;
  /// `--migrate`, which takes its files as `--lint` does, and its `--partial`.
  bool Migrates = false, IsPartial = false;
  /// `-j`; 0 is one for each processor.
  unsigned Threads = 0;
};

struct CommandLine {
  Task Goal = Task::Build;
  Vendor StandsFor = Vendor::None;
  /// By the command's name, or by its files. flang's options then apply.
  bool IsFortran = false;
  Options Translation;
  LinkOptions Link;
  LintOptions Lint;
  NvcRequests Nvc;
  /// Whether `--devices` was given.
  bool NamesDevices = false;
  /// `--check`.
  bool Checks = false;
  /// Arguments for Clang's driver, without the command's name.
  std::vector<std::string> Clang;
  /// Where Task::EmitSource writes.
  std::string SourceOutput = "-";
  bool PrintsVersion = false;
  /// `-V`, and `-dumpversion`.
  bool PrintsLongVersion = false, PrintsVersionNumber = false;
  /// The user gave neither -O nor -g.
  bool OptimisesKernels = false;
  /// What is wrong with the command line, as sentences.
  std::vector<std::string> Warnings, Errors;
};

/// \p Name is the command's file name. Response files in \p Args have been
/// expanded.
CommandLine parseCommandLine(llvm::StringRef Name,
                             llvm::ArrayRef<const char *> Args);

} // namespace offloadcc

#endif
