// Builds a program's device images from the units of its objects.
#ifndef OFFLOADCC_IMAGE_IMAGES_H
#define OFFLOADCC_IMAGE_IMAGES_H

#include "offloadcc/Image/ElfFile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace offloadcc {

/// The symbols of the link's objects that have no unit.
struct HostSymbols {
  llvm::StringMap<Strength> Defined;
  /// What they refer to, and what they do so other than by a call.
  llvm::StringSet<> Used, AddressTaken;
  /// Each object's symbols, and the first object that defines each name.
  std::vector<std::vector<std::string>> OfObject;
  llvm::StringMap<size_t> DefiningObject;
};

struct ImageOptions {
  /// `--devices=`.
  bool Cpu = true, Cuda = false;
  /// A failure to build the GPU's image is only an obstacle.
  bool CudaIsOptional = false;
  /// `--cuda-path=`, or empty.
  std::string CudaPath;
  /// `-save-temps`: fill in Images::Listings.
  bool KeepsListings = false;
  /// `-Minfo`: fill in Images::Loops.
  bool ExplainsLoops = false;
  /// Other modules may use what this one marks, so none of it is pruned.
  bool ExportsMarked = false;
  /// Linker arguments that come before and after a CPU image's own code.
  std::vector<std::string> StartFiles, Libraries;
  /// The values of the linker's `--wrap`.
  std::vector<std::string> Wrapped;
  HostSymbols Host;
};

/// A symbol that device code uses, and that neither a unit nor a system library
/// defines.
struct Import {
  std::string Symbol;
  bool IsFunction = false;
  /// The device function or global that uses it, in the user's terms.
  std::string User;
  /// The `file:line` of a region that leads there, or empty.
  std::string Place;
  /// A variable that the device has a copy of and that the host's definition
  /// may use, or empty.
  std::string SplitGlobal;
  /// The device may use the host's: it is in flang's library, which is linked
  /// statically, or it is a Fortran constant or the description of a type.
  bool IsShareable = false;
};

/// A global whose device copy keeps its initial value, though the host's moves
/// on. The strings are in the user's terms.
struct StaleGlobal {
  std::string Place, Name, Reader, Writer;
};

/// A global whose initialiser runs on the device too, though it must not.
struct RepeatedInitialiser {
  /// \p Cause is such as "uses 'fopen'".
  std::string Place, Name, Cause;
  /// Its object is from release 0.1.0, which recorded no initial values.
  bool IsFromOldObject;
};

/// What the CPU device's vectoriser made of a loop.
struct LoopRemark {
  /// The region or function, in the user's terms.
  std::string Code;
  /// 0 if it is not known.
  unsigned Line;
  std::string Text;

  auto operator<=>(const LoopRemark &) const = default;
};

struct Images {
  /// An object file that holds the images and registers them with the runtime.
  /// It refers to each of the imports.
  std::string Object;
  std::vector<Import> Imports;
  std::vector<StaleGlobal> StaleGlobals;
  std::vector<RepeatedInitialiser> RepeatedInitialisers;
  /// The symbols that device code uses and that the host's link may still bind
  /// to something stronger, each with the strength that it has in the units.
  llvm::StringMap<Strength> Replaceable;
  /// The library symbols that device code uses and a host object replaces.
  std::vector<std::string> Interposed;
  /// The images as text, by the end of a file name: "ptx", and "x86-64-v3.ll"
  /// and its kin for the optimised IR of each level.
  std::map<std::string, std::string> Listings;
  /// For the highest level of x86-64 that was built.
  std::vector<LoopRemark> Loops;
  /// What keeps the program off a GPU, as sentences.
  std::vector<std::string> GpuObstacles;
  /// The GPU's image is of the code that is not under `__MIC__`.
  bool GpuTakesPortableBranches = false;
  /// Under ImageOptions::CudaIsOptional, why there is no such image, or empty.
  std::string CudaFailure;
};

/// \p Units is bitcode, from splitUnitRecords().
llvm::Expected<Images> buildImages(llvm::ArrayRef<llvm::StringRef> Units,
                                   const ImageOptions &Opts);

/// What a C++ or a Fortran program calls \p Symbol.
std::string demangleSymbol(llvm::StringRef Symbol);

} // namespace offloadcc

#endif
