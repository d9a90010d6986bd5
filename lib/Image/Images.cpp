#include "offloadcc/Image/Images.h"
#include "CodeGen.h"
#include "CpuImage.h"
#include "Gpu/CudaImage.h"
#include "Names.h"
#include "Prune.h"
#include "Registration.h"
#include "offloadcc/Image/ElfFile.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace offloadcc::image;

namespace offloadcc {
namespace {

Expected<std::unique_ptr<Module>> merge(ArrayRef<StringRef> Units,
                                        LLVMContext &Context) {
  auto Merged = std::make_unique<Module>("device code", Context);
  Linker Merger(*Merged);
  ErrorLog Errors(Context);
  for (StringRef Bitcode : Units) {
    auto Unit = parseBitcodeFile(MemoryBufferRef(Bitcode, "unit"), Context);
    if (!Unit)
      return Unit.takeError();
    // The linker drops an inline definition that nothing so far has used, which
    // is right: any later unit that uses it has its own.
    if (Merger.linkInModule(std::move(*Unit)))
      return Errors.take();
  }
  return Merged;
}

/// Names one function or global through which \p Used is reached.
std::string describeUser(const Value &Used) {
  for (const User *By : Used.users()) {
    const auto *Owner = dyn_cast<GlobalValue>(By);
    if (const auto *Step = dyn_cast<Instruction>(By))
      Owner = Step->getFunction();
    if (Owner)
      return describeCode(*Owner);
    if (std::string Found = describeUser(*By); !Found.empty())
      return Found;
  }
  return "";
}

std::vector<Import> listDeclarations(const Module &Pruned) {
  std::vector<Import> Declared;
  for (const GlobalValue &Symbol : Pruned.global_values())
    if (Symbol.isDeclarationForLinker() && !Symbol.isThreadLocal())
      Declared.push_back(
          {GlobalValue::dropLLVMManglingEscape(Symbol.getName()).str(),
           isa<Function>(Symbol), describeUser(Symbol)});
  return Declared;
}

} // namespace

Expected<Images> buildImages(ArrayRef<StringRef> Units,
                             const ImageOptions &Opts) {
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Expected<std::unique_ptr<Module>> Program = merge(Units, Context);
  if (!Program)
    return Program.takeError();
  if (Opts.Cuda)
    keepGpuAnnotations(**Program);
  std::vector<StaleGlobal> Stale = prune(**Program, Opts);

  std::vector<Image> Built;
  std::vector<Import> Imports;
  // Each device's builder starts from the pruned module. The CPU's consumes it,
  // and so comes last.
  CudaCode ForGpu;
  if (Opts.Cuda) {
    if (Error Failure =
            buildCudaImage(**Program, Opts.CudaPath).moveInto(ForGpu))
      return Failure;
    if (!ForGpu.Ptx.empty())
      Built.push_back({OFFLOADCC_IMAGE_CUDA, 0, ForGpu.Ptx + '\0'});
  }
  if (Opts.Cpu) {
    Imports = listDeclarations(**Program);
    ErrorLog Errors(Context);
    Expected<std::vector<Image>> Levels = buildCpuImages(**Program, Opts);
    if (Error Failure = joinErrors(Levels.takeError(), Errors.take()))
      return Failure;
    Expected<StringSet<>> Unbound = unversionedImports(Levels->front().Bytes);
    if (!Unbound)
      return Unbound.takeError();
    erase_if(Imports, [&](const Import &Each) {
      return !Unbound->contains(Each.Symbol);
    });
    append_range(Built, *Levels);
  }

  Expected<std::string> Object = makeRegistration(Built, Imports);
  if (!Object)
    return Object.takeError();
  return Images{std::move(*Object), std::move(Imports), std::move(Stale),
                std::move(ForGpu.Ptx), std::move(ForGpu.Obstacles)};
}

} // namespace offloadcc
