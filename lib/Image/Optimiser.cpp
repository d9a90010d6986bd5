#include "Optimiser.h"
#include "Cpu/Lanes/Vectoriser.h"
#include "Cpu/NarrowCounters.h"
#include "Cpu/ParallelLoops.h"
#include "Cpu/Prefetch.h"
#include "Cpu/WideSubscripts.h"
#include "Unit/SymbolLists.h"
#include "offloadcc/Check/Check.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"
#include "llvm/Transforms/Instrumentation/MemorySanitizer.h"
#include "llvm/Transforms/Instrumentation/ThreadSanitizer.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

using PipelineBuilder =
    function_ref<ModulePassManager(PassBuilder &, OptimizationLevel)>;

void run(Module &M, TargetMachine *Machine, PipelineBuilder Build,
         Effort Wanted = Effort::Full) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Calls;
  ModuleAnalysisManager Modules;
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = Tuning.LoopUnrolling = Tuning.LoopInterleaving =
      Wanted == Effort::Full;
  PassBuilder Builder(Machine, Tuning);
  registerCheckOptimisations(Builder);
  if (M.getTargetTriple().isX86()) {
    registerStackStoreUnmarking(Builder);
    registerSubscriptWidening(Builder);
    registerStreamPrefetcher(Builder);
    registerNarrowCounterHiding(Builder);
  }
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Calls);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Calls, Modules);

  const OptimizationLevel Levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  assert(optLevel(M) < std::size(Levels));
  Build(Builder, Levels[optLevel(M)]).run(M, Modules);
  assert(!verifyModule(M, &errs()) && "a pass has made invalid IR");
}

void runPipeline(Module &M, TargetMachine *Machine, const char *Pipeline) {
  run(M, Machine, [&](PassBuilder &Builder, OptimizationLevel) {
    ModulePassManager Passes;
    cantFail(Builder.parsePassPipeline(Passes, Pipeline));
    return Passes;
  });
}

void addSanitizers(const Module &M, ModulePassManager &Passes) {
  auto Uses = [&](Attribute::AttrKind Sanitizer) {
    return any_of(
        M, [&](const Function &F) { return F.hasFnAttribute(Sanitizer); });
  };
  if (Uses(Attribute::SanitizeAddress))
    Passes.addPass(AddressSanitizerPass({}, /*UseGlobalGC=*/false));
  if (Uses(Attribute::SanitizeMemory))
    Passes.addPass(
        MemorySanitizerPass({0, false, false, /*EagerChecks=*/true}));
  if (Uses(Attribute::SanitizeThread)) {
    Passes.addPass(ModuleThreadSanitizerPass());
    Passes.addPass(createModuleToFunctionPassAdaptor(ThreadSanitizerPass()));
  }
}

} // namespace

unsigned optLevel(const Module &M) {
  return mdconst::extract<ConstantInt>(M.getModuleFlag(OptLevelFlag))
      ->getZExtValue();
}

void runPasses(Module &M, TargetMachine &Machine, const char *Pipeline) {
  runPipeline(M, &Machine, Pipeline);
}

void runPassesForNoTarget(Module &M, const char *Pipeline) {
  runPipeline(M, nullptr, Pipeline);
}

void simplify(Module &M, TargetMachine &Machine) {
  run(M, &Machine, [](PassBuilder &Builder, OptimizationLevel Level) {
    return Level == OptimizationLevel::O0
               ? Builder.buildO0DefaultPipeline(Level)
               : Builder.buildModuleSimplificationPipeline(
                     Level, ThinOrFullLTOPhase::None);
  });
}

bool usesSanitizer(const Function &F) {
  return F.hasFnAttribute(Attribute::SanitizeAddress) ||
         F.hasFnAttribute(Attribute::SanitizeMemory) ||
         F.hasFnAttribute(Attribute::SanitizeThread);
}

bool usesSanitizer(const Module &M) {
  return any_of(M, [](const Function &F) { return usesSanitizer(F); });
}

void optimise(Module &M, TargetMachine &Machine, Effort Wanted,
              std::vector<LoopRemark> *Remarks) {
  run(
      M, &Machine,
      [&](PassBuilder &Builder, OptimizationLevel Level) {
        ModulePassManager Passes;
        // A sanitizer must see each access and each array as the user wrote it.
        if (Level != OptimizationLevel::O0 && Wanted == Effort::Full &&
            !usesSanitizer(M))
          Passes.addPass(LaneVectoriser(Remarks));
        if (Level != OptimizationLevel::O0)
          Passes.addPass(Builder.buildModuleOptimizationPipeline(
              Level, ThinOrFullLTOPhase::None));
        addSanitizers(M, Passes);
        return Passes;
      },
      Wanted);
}

} // namespace offloadcc::image
