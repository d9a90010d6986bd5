// Builds a program's device images from the units of its objects.
#ifndef OFFLOADCC_IMAGE_IMAGES_H
#define OFFLOADCC_IMAGE_IMAGES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace offloadcc {

struct ImageOptions {
  /// `--devices=`.
  bool Cpu = true, Cuda = false;
  /// `--cuda-path=`, or empty.
  std::string CudaPath;
  /// Other modules may use what this one marks, so none of it is pruned.
  bool ExportsMarked = false;
  /// Linker arguments that come before and after a CPU image's own code.
  std::vector<std::string> StartFiles, Libraries;
};

/// A symbol that device code uses, and that neither a unit nor a system library
/// defines.
struct Import {
  std::string Symbol;
  bool IsFunction = false;
  /// The device function or global that uses it, in the user's terms.
  std::string User;
};

/// A global whose device copy keeps its initial value, though the host's moves
/// on. The strings are in the user's terms.
struct StaleGlobal {
  std::string Name, Reader, Writer;
};

struct Images {
  /// An object file that holds the images and registers them with the runtime.
  /// It refers to each of the imports.
  std::string Object;
  std::vector<Import> Imports;
  std::vector<StaleGlobal> StaleGlobals;
  /// The CUDA image, or else what keeps the program off a GPU, as sentences.
  std::string Ptx;
  std::vector<std::string> GpuObstacles;
};

/// \p Units is bitcode, from splitUnitRecords().
llvm::Expected<Images> buildImages(llvm::ArrayRef<llvm::StringRef> Units,
                                   const ImageOptions &Opts);

} // namespace offloadcc

#endif
