#include "offloadcc/Image/Images.h"
#include "CodeGen.h"
#include "Cpu/CpuImage.h"
#include "Gpu/CudaImage.h"
#include "HostLink.h"
#include "Prune.h"
#include "Registration.h"
#include "Unit/SymbolLists.h"
#include "offloadcc/Image/Annotations.h"
#include "offloadcc/Image/ElfFile.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace offloadcc::image;

namespace offloadcc {
namespace {

bool isFromHostParse(const Function &F) {
  return F.isDeclaration() ||
         F.getFnAttribute(ParseAttribute).getValueAsString() == "host";
}

/// Adds to \p Portable the host's parse of each unit, or nothing for a unit
/// whose host's parse cannot stand in for the device's.
Expected<std::unique_ptr<Module>> merge(ArrayRef<StringRef> Units,
                                        std::vector<StringRef> &Portable,
                                        const ImageOptions &Opts,
                                        LLVMContext &Context) {
  auto Merged = std::make_unique<Module>("device code", Context);
  Linker Merger(*Merged);
  ErrorLog Errors(Context);
  std::vector<std::unique_ptr<Module>> Parsed;
  for (StringRef Bitcode : Units) {
    auto Unit = parseBitcodeFile(MemoryBufferRef(Bitcode, "unit"), Context);
    if (!Unit)
      return Unit.takeError();
    if (NamedMDNode *Other = (*Unit)->getNamedMetadata(PortableUnit)) {
      // The context keeps the string.
      Portable.push_back(
          cast<MDString>(Other->getOperand(0)->getOperand(0))->getString());
      Other->eraseFromParent();
    } else if (all_of(**Unit, isFromHostParse)) {
      Portable.push_back(Bitcode);
    }
    Parsed.push_back(std::move(*Unit));
  }
  applyWraps(Parsed, Opts.Wrapped);
  for (std::unique_ptr<Module> &Unit : Parsed) {
    // The linker drops an inline definition that nothing so far has used, which
    // is right: any later unit that uses it has its own.
    if (Merger.linkInModule(std::move(Unit)))
      return Errors.take();
  }
  // Pruning drops the annotations. Units of release 0.1.0 have their kernels'
  // places only there.
  markPrimitives(*Merged);
  setPlaces(*Merged, annotatedKernels(*Merged));
  return Merged;
}

/// The PTX of \p Units, from the host's parses. Empty if that has obstacles
/// too, or needs initial values other than \p Offered.
Expected<std::string> buildPortablePtx(ArrayRef<StringRef> Units,
                                       ArrayRef<InitialValue> Offered,
                                       const ImageOptions &Opts,
                                       LLVMContext &Context) {
  std::vector<StringRef> Unused;
  Expected<std::unique_ptr<Module>> Program =
      merge(Units, Unused, Opts, Context);
  if (!Program)
    return Program.takeError();
  Images Found;
  for (const InitialValue &Needed : prune(**Program, Opts, Found))
    if (none_of(Offered, [&](const InitialValue &Each) {
          return Each.Name == Needed.Name && Each.Size == Needed.Size;
        }))
      return "";
  if (!Found.RepeatedInitialisers.empty())
    return "";
  Expected<CudaCode> Code = buildCudaImage(**Program, Opts.CudaPath);
  if (!Code)
    return Code.takeError();
  return std::move(Code->Ptx);
}

} // namespace

Expected<Images> buildImages(ArrayRef<StringRef> Units,
                             const ImageOptions &Opts) {
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  std::vector<StringRef> Portable;
  Expected<std::unique_ptr<Module>> Program =
      merge(Units, Portable, Opts, Context);
  if (!Program)
    return Program.takeError();
  Images Result;
  std::vector<std::string> Preemptible;
  if (Opts.ExportsMarked)
    Preemptible = findPreemptible(**Program);
  std::vector<InitialValue> InitialValues = prune(**Program, Opts, Result);
  erase_if(Preemptible, [&](const std::string &Name) {
    const GlobalValue *Kept = (*Program)->getNamedValue(Name);
    return !Kept || Kept->isDeclaration();
  });

  std::vector<Image> Built;
  // Each device's builder starts from the pruned module. The CPU's consumes it,
  // and so comes last.
  CudaCode ForGpu;
  if (Opts.Cuda) {
    Error Failure = buildCudaImage(**Program, Opts.CudaPath).moveInto(ForGpu);
    // All the units change together, as they may agree on a vector's length.
    if (!Failure && ForGpu.UsesX86 && Portable.size() == Units.size() &&
        ArrayRef(Portable) != Units) {
      Failure = buildPortablePtx(Portable, InitialValues, Opts, Context)
                    .moveInto(ForGpu.Ptx);
      Result.GpuTakesPortableBranches = !ForGpu.Ptx.empty();
      if (Result.GpuTakesPortableBranches)
        ForGpu.Obstacles.clear();
    }
    if (Failure) {
      if (!Opts.CudaIsOptional)
        return Failure;
      Result.CudaFailure = toString(std::move(Failure));
    }
    if (!ForGpu.Ptx.empty())
      Built.push_back({OFFLOADCC_IMAGE_CUDA, 0, ForGpu.Ptx + '\0', ForGpu.Ptx});
  }
  if (Opts.Cpu) {
    ErrorLog Errors(Context);
    Expected<std::vector<Image>> Levels = buildCpuImages(**Program, Opts);
    if (Error Failure = joinErrors(Levels.takeError(), Errors.take()))
      return Failure;
    Expected<StringSet<>> Unbound = unversionedImports(Levels->front().Bytes);
    if (!Unbound)
      return Unbound.takeError();
    erase_if(Result.Imports, [&](const Import &Each) {
      return !Unbound->contains(Each.Symbol);
    });
    Result.Loops = std::move(Levels->back().Remarks);
    append_range(Built, *Levels);
  } else {
    Result.Imports.clear();
  }

  if (Error Failure =
          makeRegistration(Built, Result.Imports, InitialValues, Preemptible)
              .moveInto(Result.Object))
    return Failure;
  for (Image &Each : Built)
    if (Opts.KeepsListings)
      Result.Listings[Each.Kind == OFFLOADCC_IMAGE_CUDA
                          ? "ptx"
                          : "x86-64-v" + std::to_string(Each.Level) + ".ll"] =
          std::move(Each.Listing);
  Result.GpuObstacles = std::move(ForGpu.Obstacles);
  return Result;
}

} // namespace offloadcc
