#include "Generate.h"
#include "CheckOptions.h"
#include "ClangRun.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/Icc/Inlines.h"
#include "offloadcc/Image/Annotations.h"
#include "offloadcc/Image/Unit.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace clang;

namespace offloadcc::driver {
namespace {

struct EmbedUnitPass : llvm::PassInfoMixin<EmbedUnitPass> {
  EmbedUnitPass(UnitOptions Opts, llvm::Module *Device)
      : Opts(std::move(Opts)), Device(Device) {}

  llvm::PreservedAnalyses run(llvm::Module &Host,
                              llvm::ModuleAnalysisManager &) {
    Opts.Kernels = annotatedKernels(Host);
    if (Device) {
      llvm::append_range(Opts.Kernels, annotatedKernels(*Device));
      embedUnit(Host, *Device, Opts);
    } else {
      embedUnit(Host, *llvm::CloneModule(Host), Opts);
    }
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  UnitOptions Opts;
  /// Null when the host's code is the device's too.
  llvm::Module *Device;
};

void raiseProcessor(CompilerInvocation &Invocation, unsigned Level) {
  if (!Level)
    return;
  TargetOptions &Target = Invocation.getTargetOpts();
  Target.CPU = "x86-64-v" + std::to_string(Level);
  llvm::erase_if(Target.FeaturesAsWritten,
                 [](StringRef Feature) { return Feature.starts_with('-'); });
}

std::unique_ptr<llvm::Module> compileForDevice(CompilerInvocation Invocation,
                                               const Translation &Result,
                                               const Options &Opts,
                                               llvm::LLVMContext &Context) {
  addDeviceOptions(Invocation, Opts);
  raiseProcessor(Invocation, Result.DeviceLevel);
  auto Text = llvm::MemoryBuffer::getMemBuffer(*Result.DeviceSource);
  replaceInput(Invocation, *Text);
  Invocation.getCodeGenOpts().DisableLLVMPasses = true;
  Invocation.getCodeGenOpts().OptRecordFile.clear();
  EmitLLVMOnlyAction Action(&Context);
  if (!createClangRun(Invocation, llvm::errs())->ExecuteAction(Action))
    return nullptr;
  return Action.takeModule();
}

bool makesCode(const CompilerInvocation &Invocation) {
  return llvm::is_contained({frontend::EmitObj, frontend::EmitAssembly,
                             frontend::EmitBC, frontend::EmitLLVM},
                            Invocation.getFrontendOpts().ProgramAction);
}

} // namespace

bool generate(CompilerInvocation Invocation, const Translation &Result,
              const CommandLine &Line) {
  silenceWarnings(Invocation);
  // Rewritten source has macros, even if what it came from was preprocessed.
  FrontendInputFile &Input = Invocation.getFrontendOpts().Inputs.front();
  if (Input.isPreprocessed()) {
    Input = FrontendInputFile(Input.getFile(), Input.getKind().getLanguage());
    Invocation.getPreprocessorOpts().UsePredefines = true;
  }
  auto Text = llvm::MemoryBuffer::getMemBuffer(Result.HostSource);
  if (!Result.HostSource.empty())
    replaceInput(Invocation, *Text);

  CodeGenOptions &CodeGen = Invocation.getCodeGenOpts();
  DebugLevel Debug = Line.Checks ? requestChecks(CodeGen) : DebugLevel::Full;
  UnitOptions Unit{
      .Globals = Result.DeviceGlobals,
      .Functions = Result.DeviceFunctions,
      .Marked = Result.MarkedSymbols,
      .OptLevel = Line.OptimisesKernels ? 2U : CodeGen.OptimizationLevel,
      .OverridesOptNone = Line.OptimisesKernels,
      .MayHaveCpuImage = Line.Link.Cpu,
      .HasDeviceParse = Result.DeviceSource.has_value(),
      .HasPortableBranches = Result.HasPortableBranches && !Line.Checks};
  llvm::LLVMContext DeviceContext;
  std::unique_ptr<llvm::Module> Device;
  if (Result.HasDeviceCode && makesCode(Invocation)) {
    if (Result.DeviceSource) {
      Device =
          compileForDevice(Invocation, Result, Line.Translation, DeviceContext);
      if (!Device)
        return false;
      if (Line.StandsFor == Vendor::Intel &&
          !Invocation.getLangOpts().CPlusPlus)
        adaptInlines(*Device, Invocation.getLangOpts().GNUInline);
      if (Line.Checks)
        addChecks(*Device);
      limitDebugInfo(*Device, Debug);
    }
    // -save-temps would leave the passes, and so the unit, to a later job.
    CodeGen.DisableLLVMPasses = false;
    CodeGen.PassBuilderCallbacks.emplace_back([&](llvm::PassBuilder &Builder) {
      auto Embed = [&](llvm::ModulePassManager &Passes, auto...) {
        Passes.addPass(EmbedUnitPass(Unit, Device.get()));
      };
      // Under --coverage the unit waits for gcov's counters, so that what a
      // device runs is added to the host's counts.
      if (CodeGen.CoverageDataFile.empty())
        Builder.registerPipelineStartEPCallback(Embed);
      else
        Builder.registerPipelineEarlySimplificationEPCallback(Embed);
    });
  }
  raiseProcessor(Invocation, Result.HostLevel);
  return ExecuteCompilerInvocation(
      createClangRun(Invocation, llvm::errs()).get());
}

} // namespace offloadcc::driver
