// Drives flang's front end, whose headers take a minute to compile and fail as
// C++20. Keep it small.
#include "Symbols.h"
#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/FrontendActions.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Passes/Pipelines.h"
#include "flang/Optimizer/Support/InitFIR.h"
#include "flang/Optimizer/Support/Utils.h"
#include "flang/Parser/parsing.h"
#include "flang/Tools/CrossToolHelpers.h"
#include "offloadcc/Support/Installation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace Fortran;
using namespace Fortran::frontend;
using common::LanguageFeature;

namespace offloadcc::fortran {
namespace {

/// flang's CodeGenAction, with the directives replaced before the parse. It has
/// no hook there, so its first half is done again here.
class Compile : public CodeGenAction {
public:
  Compile(BackendActionTy Output, const Options &Opts)
      : CodeGenAction(Output), Job(Opts) {}

  bool run(CompilerInstance &Instance, const FrontendInputFile &Input,
           bool MakesCode) {
    Job.Input = Input.getFile();
    this->MakesCode = MakesCode;
    if (!beginSourceFile(Instance, Input))
      return false;
    bool Succeeded = !MakesCode || generateCode();
    endSourceFile();
    return Succeeded;
  }

private:
  bool beginSourceFileAction() override {
    if (!runPrescan() || !markSource() || !runParse(/*emitMessages=*/false))
      return false;
    if (!Job.Source.Directives.empty())
      allowDeallocations(
          *getInstance().getParsing().parseTree(),
          [&](const char *At) { return placeOf(At); }, Job.Diags);
    if (!runSemanticChecks())
      return false;
    if (!MakesCode && Job.Source.Directives.empty())
      return true;
    return generateRtTypeTables() && lowerToHlfir() &&
           lowerModule(*mlirModule, Job);
  }

  /// \p At is in the source that flang has prescanned last.
  Place placeOf(const char *At) {
    auto Found = getInstance().getAllSources().GetSourcePosition(
        getInstance()
            .getParsing()
            .cooked()
            .GetProvenanceRange({At, 1})
            ->start());
    if (!Found)
      return {Job.Input};
    return {llvm::sys::path::remove_leading_dotslash(*Found->path).str(),
            static_cast<unsigned>(Found->line),
            static_cast<unsigned>(Found->column)};
  }

  bool markSource() {
    CompilerInstance &Instance = getInstance();
    parser::AllSources &Files = Instance.getAllSources();
    const parser::CookedSource &Cooked = Instance.getParsing().cooked();
    parser::CharBlock Text = Cooked.AsCharBlock();
    auto ProvenanceOf = [&](const char *At) {
      return Cooked.GetProvenanceRange({std::min(At, Text.end() - 1), 1})
          ->start();
    };
    auto Locate = [&](const char *At) {
      return placeOf(std::min(At, Text.end() - 1));
    };
    llvm::StringRef Source(Text.begin(), Text.size());
    refuseIntelOffload(Source, Job.Input, Locate, Job.Diags);
    // The directives refer to this copy, since flang's is about to go.
    Original = Source;
    auto InCooked = [&](const char *At) {
      return Text.begin() + (At - Original.data());
    };
    Job.Source = markDirectives(
        Original, [&](const char *At) { return Locate(InCooked(At)); },
        Job.Diags);
    if (Job.Source.Directives.empty() || Job.Diags.hasErrors())
      return !Job.Diags.hasErrors();

    std::vector<parser::Provenance> Provenances;
    Provenances.reserve(Job.Source.Origins.size());
    for (const char *Origin : Job.Source.Origins)
      Provenances.push_back(ProvenanceOf(InCooked(Origin)));
    // The parser reads whatever was prescanned last, so it is given an empty
    // file, whose text is then made anew.
    parser::Parsing &Parser = Instance.getParsing();
    parser::Options How = Instance.getInvocation().getFortranOpts();
    Parser.Prescan("/dev/null", How);
    auto &Marked = const_cast<parser::CookedSource &>(Parser.cooked());
    std::destroy_at(&Marked);
    new (&Marked) parser::CookedSource(Files);
    for (auto [Letter, Origin] : llvm::zip(Job.Source.Text, Provenances))
      Marked.Put(Letter, Origin);
    Marked.Marshal(Instance.getAllCookedSources());
    return true;
  }

  bool lowerToHlfir() {
    CompilerInstance &Instance = getInstance();
    CompilerInvocation &Given = Instance.getInvocation();
    llvmCtx = std::make_unique<llvm::LLVMContext>();
    mlirCtx = std::make_unique<mlir::MLIRContext>();
    fir::support::loadDialects(*mlirCtx);
    fir::support::registerLLVMTranslation(*mlirCtx);
    mlir::DialectRegistry Extensions;
    fir::acc::registerOpenACCExtensions(Extensions);
    fir::omp::registerOpenMPExtensions(Extensions);
    mlirCtx->appendDialectRegistry(Extensions);

    semantics::SemanticsContext &Semantics = Instance.getSemanticsContext();
    readSymbols(Semantics.globalScope(), Job);
    const common::LanguageFeatureControl &Features =
        Given.getFrontendOpts().features;
    fir::KindMapping Kinds(mlirCtx.get(),
                           fir::fromDefaultKinds(Semantics.defaultKinds()));
    auto Bridge = Fortran::lower::LoweringBridge::create(
        *mlirCtx, Semantics, Semantics.defaultKinds(), Semantics.intrinsics(),
        Semantics.targetCharacteristics(), getAllCooked(Instance),
        Given.getTargetOpts().triple, Kinds, Given.getLoweringOpts(),
        Given.getFrontendOpts().envDefaults, Features,
        Instance.getTargetMachine(), Given.getTargetOpts(),
        Given.getCodeGenOpts());
    bool HasOpenMp = Features.IsEnabled(LanguageFeature::OpenMP);
    if (HasOpenMp) {
      setOffloadModuleInterfaceAttributes(Bridge.getModule(),
                                          Given.getLangOpts());
      setOpenMPVersionAttribute(Bridge.getModule(),
                                Given.getLangOpts().OpenMPVersion);
    }
    if (Given.getLangOpts().FastRealMod)
      Bridge.getModule()->setAttr("fir.fast_real_mod",
                                  mlir::BoolAttr::get(mlirCtx.get(), true));
    parseAndLowerTree(Instance, Bridge);
    mlirModule = Bridge.getModuleAndRelease();

    mlir::PassManager Passes(mlirCtx.get(), mlir::ModuleOp::getOperationName(),
                             mlir::OpPassManager::Nesting::Implicit);
    if (HasOpenMp || Given.getLangOpts().OpenMPSimd)
      fir::createOpenMPFIRPassPipeline(
          Passes, {static_cast<bool>(Given.getLangOpts().OpenMPIsTargetDevice),
                   Given.getCodeGenOpts().getDoConcurrentMapping()});
    Job.OptLevel = Given.getCodeGenOpts().OptimizationLevel;
    return mlir::succeeded(Passes.run(*mlirModule));
  }

  bool generateCode() {
    CodeGenOptions &CodeGen = getInstance().getInvocation().getCodeGenOpts();
    bool HasDebugInfo =
        CodeGen.getDebugInfo() != llvm::codegenoptions::NoDebugInfo;
    if (Job.Opts.Checks && !HasDebugInfo)
      CodeGen.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
    unsigned HostLevel = Job.OptLevel;
    if (Job.Opts.OptimisesKernels && !Job.Source.Directives.empty())
      CodeGen.OptimizationLevel = Job.OptLevel = 2;
    generateLLVMIR();
    CodeGen.OptimizationLevel = HostLevel;
    if (!llvmModule || getInstance().getDiagnostics().hasErrorOccurred())
      return false;
    llvmModule->setDataLayout(
        getInstance().getTargetMachine().createDataLayout());
    if (!finishModule(*llvmModule, Job, HasDebugInfo))
      return false;
    llvm::consumeError(execute());
    return true;
  }

  Compilation Job;
  std::string Original;
  bool MakesCode = true;
};

BackendActionTy outputOf(ActionKind Wanted) {
  return Wanted == EmitAssembly      ? BackendActionTy::Backend_EmitAssembly
         : Wanted == EmitLLVM        ? BackendActionTy::Backend_EmitLL
         : Wanted == EmitLLVMBitcode ? BackendActionTy::Backend_EmitBC
                                     : BackendActionTy::Backend_EmitObj;
}

/// For LLVM's IR, as under -save-temps. flang's own program cannot assemble the
/// section that holds the device's code.
struct CompileIr : CodeGenAction {
  explicit CompileIr(BackendActionTy Output) : CodeGenAction(Output) {}
};

/// CodeGenAction's executeAction() is private, so another action drives it.
class Outer : public FrontendAction {
public:
  explicit Outer(const Options &Opts) : Opts(Opts) {}

  bool Succeeded = true;

private:
  void executeAction() override {
    ActionKind Wanted = getInstance().getFrontendOpts().programAction;
    Succeeded &=
        Compile(outputOf(Wanted), Opts)
            .run(getInstance(), getCurrentInput(), Wanted != ParseSyntaxOnly);
  }

  const Options &Opts;
};

} // namespace

bool runFlang(llvm::ArrayRef<const char *> Args, const Options &Opts) {
  CompilerInstance Instance;
  Instance.createDiagnostics();
  if (!CompilerInvocation::createFromArgs(Instance.getInvocation(), Args,
                                          Instance.getDiagnostics(),
                                          flangPath().c_str()))
    return false;
  // flang looks for its own modules and headers beside the running program.
  std::string Own =
      llvm::sys::path::parent_path(flangPath()).str() + "/../include/flang";
  parser::Options &Search = Instance.getInvocation().getFortranOpts();
  Search.intrinsicModuleDirectories = {Own, privateFile("fortran")};
  Instance.getInvocation()
      .getPreprocessorOpts()
      .searchDirectoriesFromIntrModPath.push_back(Own);
  std::vector<const char *> ForLlvm = {"offloadfc"};
  for (const std::string &Word : Instance.getFrontendOpts().llvmArgs)
    ForLlvm.push_back(Word.c_str());
  llvm::cl::ParseCommandLineOptions(ForLlvm.size(), ForLlvm.data());
  Instance.getDiagnostics().setIgnoreAllWarnings(Opts.NoWarnings);

  Outer Action(Opts);
  const FrontendOptions &Asked = Instance.getFrontendOpts();
  CompileIr ForIr(outputOf(Asked.programAction));
  bool Succeeded =
      Asked.inputs.front().getKind().getLanguage() == Language::LLVM_IR
          ? Instance.executeAction(ForIr)
          : Instance.executeAction(Action) && Action.Succeeded;
  Instance.clearOutputFiles(/*eraseFiles=*/!Succeeded);
  return Succeeded;
}

} // namespace offloadcc::fortran
