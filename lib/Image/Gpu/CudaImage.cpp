#include "CudaImage.h"
#include "CodeGen.h"
#include "Optimiser.h"
#include "Steps.h"
#include "Unit/SymbolLists.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace offloadcc::image::gpu;

namespace offloadcc::image {
namespace {

/// The driver compiles this for any later GPU. Volta is the first whose threads
/// may wait for each other within a warp, as locks need.
std::unique_ptr<TargetMachine> createGpuMachine() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  Triple Gpu("nvptx64-nvidia-cuda");
  std::string Why;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(Gpu, Why)->createTargetMachine(
          Gpu, "sm_70", "+ptx70", {}, std::nullopt, std::nullopt,
          CodeGenOptLevel::Aggressive));
}

/// The back end gives up by a fatal error, which here becomes an obstacle.
CudaCode emitPtx(Module &M, TargetMachine &Machine) {
  std::string Why;
  ScopedFatalErrorHandler Handler(
      [](void *Why, const char *Reason, bool) {
        *static_cast<std::string *>(Why) = Reason;
        CrashRecoveryContext::GetCurrent()->HandleExit(1);
      },
      &Why);
  SmallString<0> Text(writeNotes(M));
  raw_svector_ostream Out(Text);
  CrashRecoveryContext::Enable();
  bool Finished = CrashRecoveryContext().RunSafely([&] {
    legacy::PassManager Passes;
    Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
    Machine.addPassesToEmitFile(Passes, Out, nullptr,
                                CodeGenFileType::AssemblyFile);
    Passes.run(M);
  });
  CrashRecoveryContext::Disable();
  if (!Finished)
    return {
        "",
        {"device code uses what LLVM's NVPTX back end refuses (" + Why + ")"}};
  return {std::string(Text), {}};
}

} // namespace

Expected<CudaCode> buildCudaImage(const Module &Pruned, StringRef CudaPath) {
  ErrorLog Errors(Pruned.getContext());
  std::unique_ptr<TargetMachine> Machine = createGpuMachine();
  std::unique_ptr<Module> Copy = CloneModule(Pruned);
  Module &M = *Copy;
  stripHostDetails(M);
  setGpuTarget(M, Machine->createDataLayout());
  M.addModuleFlag(Module::Max, OptLevelFlag, 3);
  exportFunctionAddresses(M);
  Tasks Parallel = lowerOpenMp(M);
  shareGangArrays(M);
  moveLocalsToHeap(M);
  lowerPrintf(M);
  addFittedKernels(M);
  holdRestrictedSlots(M);
  addEntryPoints(M, Parallel);
  if (Error Failure = linkLibrary(M))
    return joinErrors(std::move(Failure), Errors.take());
  raiseMathCalls(M);

  // Optimising decides which obstacles are real, but loses the way to them.
  Obstacles Traced = findObstacles(M);
  StripDebugInfo(M);
  holdPrivateArrays(M);
  runPasses(M, *Machine, "always-inline");
  answerLibrary(M);
  widenCounters(M, *Machine);
  runPasses(M, *Machine, "thinlto-pre-link<O2>");
  fixBlockSizes(M);
  releaseRestrictedSlots(M);
  movePrivateArraysToStack(M);
  if (Error Failure = linkMath(M, CudaPath))
    return joinErrors(std::move(Failure), Errors.take());
  unrollSums(M);
  runPasses(M, *Machine, "default<O3>");
  lowerPointerSteps(M);
  CudaCode Code;
  for (auto &[Obstacle, Message] : findObstacles(M)) {
    Code.UsesX86 |= StringRef(Obstacle).contains("x86");
    Code.Obstacles.push_back(Traced.contains(Obstacle) ? Traced[Obstacle]
                                                       : Message);
  }
  if (!Code.Obstacles.empty())
    return Code;

  pointAtFunctionTable(M);
  guardAtomicsOnStack(M);
  trimArgumentBlocks(M);
  prepareForPtx(M);
  Code = emitPtx(M, *Machine);
  if (Error Failure = Errors.take())
    return CudaCode{"", {toString(std::move(Failure))}};
  return Code;
}

} // namespace offloadcc::image
