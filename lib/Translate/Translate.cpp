// The order of the stages: read, revise, bind, validate, lint, plan and lower.
#include "offloadcc/Translate/Translate.h"
#include "DeviceSymbols.h"
#include "Invocations.h"
#include "SecondParse.h"
#include "offloadcc/Frontend/Reader.h"
#include "offloadcc/Icc/DeviceMacros.h"
#include "offloadcc/Icc/Extensions.h"
#include "offloadcc/Icc/Intrinsics.h"
#include "offloadcc/Icc/Lowering.h"
#include "offloadcc/Icc/Prelude.h"
#include "offloadcc/Icc/Repairs.h"
#include "offloadcc/Lint/Lint.h"
#include "offloadcc/Lower/Desugar.h"
#include "offloadcc/Lower/Layout.h"
#include "offloadcc/Lower/Lower.h"
#include "offloadcc/Lower/Pragmas.h"
#include "offloadcc/Lower/ReservedNames.h"
#include "offloadcc/Plan/Validate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// A repair may bring an error to light that needs another. Past this many
/// revisions, the errors stand.
constexpr size_t MaxRepairRounds = 16;

/// One parse of the file, for the host or for the device.
class Parse : public ASTFrontendAction {
public:
  /// The host's parse is given the \p Device's, which \p Second runs.
  Parse(const CompilerInvocation &Original, const Options &Opts,
        DiagnosticConsumer &Messages, SecondParse &Second, Parse *Device)
      : Original(Original), Opts(Opts), Messages(Revised, Messages),
        Second(Second), Device(Device), ForDevice(!Device) {}

  bool run();

  Translation Result;
  KernelInterfaces Interfaces;
  /// For the device's parse in a lint, which gives only errors and Interfaces.
  /// It skips the bodies of the system headers' functions.
  bool IsForLint = false;

private:
  struct Consumer : SemaConsumer {
    explicit Consumer(Parse &Owner) : Owner(Owner) {}
    void InitializeSema(Sema &Actions) override {
      if (Owner.MayRepair)
        Owner.Repairer->watch(Actions, Owner.Read->Tokens, Owner.Opts);
    }
    bool HandleTopLevelDecl(DeclGroupRef) override {
      return !Owner.Second.isAbandoned();
    }
    bool shouldSkipFunctionBody(Decl *Function) override {
      return Function->getASTContext().getSourceManager().isInSystemHeader(
          Function->getLocation());
    }
    void HandleTranslationUnit(ASTContext &Context) override {
      Owner.finish(Context);
    }
    Parse &Owner;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Diags.emplace(Compiler.getDiagnostics(), Opts);
    Read.emplace(Compiler.getPreprocessor());
    Icc = {};
    startReading(
        Compiler.getPreprocessor(), Opts, *Diags, *Read,
        createIccFilters(Compiler.getPreprocessor(), *Diags, *Read, Icc));
    if (mayHaveDeviceParse() &&
        (!Opts.DeviceArguments.empty() ||
         looksDeviceDependent(Compiler.getPreprocessor())))
      Second.startEarly();
    return std::make_unique<Consumer>(*this);
  }

  bool parse();
  bool revise(const Program &P);
  void finish(ASTContext &Context);
  void lower(const Program &P, ProgramPlan &Plan);
  bool mayHaveDeviceParse() const;
  bool differsForDevice() const;
  bool wantsDeviceParse() const;
  void chooseProcessor(const ASTContext &Context);

  const CompilerInvocation &Original;
  const Options &Opts;
  Revisions Revised;
  RevisionMessages Messages;
  SecondParse &Second;
  Parse *Device;
  bool ForDevice;
  std::optional<Diagnostics> Diags;
  std::optional<Reading> Read;
  IccExtensions Icc;
  std::optional<Repairs> Repairer;
  /// Whether the latest text has generated statements in it.
  bool HasGeneratedCode = false;
  bool MayRepair = true;
};

bool Parse::run() {
  // After the last repair, one round may rename, one may make loops of array
  // notation, and one may desugar.
  for (size_t Round = 0; Round <= MaxRepairRounds + 3; ++Round) {
    MayRepair = Round < MaxRepairRounds;
    bool Passed = parse();
    if (Revised.size() == Round)
      return Passed;
  }
  llvm::reportFatalInternalError("each revision of the file needs another");
}

bool Parse::parse() {
  auto Invocation = std::make_shared<CompilerInvocation>(Original);
  acceptVendorCode(*Invocation, Opts);
  PreprocessorOptions &Macros = Invocation->getPreprocessorOpts();
  if (!Revised.empty()) {
    Macros.addRemappedFile(Original.getFrontendOpts().Inputs.front().getFile(),
                           Revised.latest());
    Macros.RetainRemappedFileBuffers = true;
  }
  // The parse before has given Clang's warnings, about the user's own text.
  if (HasGeneratedCode)
    Invocation->getDiagnosticOpts().Warnings = {"no-everything"};
  Messages.startParse();
  if (ForDevice) {
    addDeviceOptions(*Invocation, Opts);
    Invocation->getDiagnosticOpts().IgnoreWarnings = true;
    Invocation->getHeaderSearchOpts().Verbose = false;
    Invocation->getFrontendOpts().SkipFunctionBodies = IsForLint;
  }
  // Stops ExecuteAction from printing a count of the messages.
  Invocation->getDiagnosticOpts().ShowCarets = false;
  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Repairer.emplace(Messages),
                             /*ShouldOwnClient=*/false);
  Compiler.ExecuteAction(*this);
  return Diags && !Diags->failed();
}

/// Returns whether the file needed a revision that is not a repair.
bool Parse::revise(const Program &P) {
  bool HasNotation = !Icc.Notation.empty();
  unsigned Before = Diags->errorCount();
  Edits Changes;
  if (!HasGeneratedCode && (HasNotation || !Read->Directives.empty()))
    Changes = renameReservedNames(P);
  if (Changes.empty() && HasNotation) {
    Changes = lowerArrayNotation(P, Icc.Notation);
    HasGeneratedCode = true;
  }
  if (!Changes.empty() && !Diags->failed())
    Revised.add(P.Tokens, Changes);
  return HasNotation || !Changes.empty() || Diags->errorCount() != Before;
}

void Parse::finish(ASTContext &Context) {
  if (Repairer->conclude(*Diags, Revised))
    return;
  // After an error of Clang's, the tree has holes.
  if (Context.getDiagnostics().getNumErrors() > Diags->errorCount())
    return;
  Program P{Context, Read->Tokens, Opts, *Diags};
  P.StrictAliasing = !Original.getCodeGenOpts().RelaxedAliasing;
  P.HasDevicePass = ForDevice || (mayHaveDeviceParse() && differsForDevice());
  Result.HasDeviceCode =
      !Read->Directives.empty() || (Opts.Offload != OffloadMode::None &&
                                    (Read->HasMarks || Opts.MarkEverything));
  if (revise(P))
    return;
  unsigned Before = Diags->errorCount();
  if (Result.HasDeviceCode) {
    bindDirectives(*Read, P);
    if (!IsForLint)
      validateBinding(P, Read->Directives);
  }
  bool AreAllBound = Diags->errorCount() == Before;
  if (Edits Plainer = desugar(P); !Plainer.empty() && !Diags->failed()) {
    HasGeneratedCode = true;
    return Revised.add(P.Tokens, Plainer);
  }
  if (!validate(P) || !AreAllBound)
    return;
  lintTransfers(P);
  if (!ForDevice) {
    checkOpenMPTargets(P);
    lintHostCode(P);
  }

  KernelInterfaces Theirs;
  if (wantsDeviceParse()) {
    if (!Second.await())
      return Diags->fail();
    Result.DeviceSource = std::move(Device->Result.HostSource);
    Result.HasPortableBranches =
        Opts.DeviceArguments.empty() &&
        llvm::none_of(Read->EmptyConditionals, [&](const auto &Place) {
          return Device->Read->FullConditionals.contains(Place);
        });
    Result.DeviceGlobals = std::move(Device->Result.DeviceGlobals);
    Result.MarkedSymbols = std::move(Device->Result.MarkedSymbols);
    Result.DeviceLevel = Device->Result.HostLevel;
    Theirs = std::move(Device->Interfaces);
  }
  chooseProcessor(Context);

  ProgramPlan Plan = planProgram(P, Theirs);
  lintPlans(P, Plan);
  if (Opts.LintOnly || IsForLint || Diags->failed())
    Interfaces = interfacesOf(P, Plan);
  else
    lower(P, Plan);
  Diags->printInformation(llvm::errs());
}

void Parse::lower(const Program &P, ProgramPlan &Plan) {
  Edits Given = removeDirectives(P, *Read);
  lowerLoopHints(P, Given);
  if (Result.HasDeviceCode)
    protectCollapsedLoops(P, Given);
  initialiseTags(P, Given);
  lowerOpenMPTargets(P, Given);
  Lowered Done = lowerProgram(P, Plan, Given);
  // Each round uses up one of a directive's two general candidates.
  while (!Done.TooSpecific.empty() && !Diags->failed()) {
    for (unsigned Token : Done.TooSpecific)
      addGeneralCandidate(P, Plan.Directives.at(Token));
    Done = lowerProgram(P, Plan, Given);
  }
  Interfaces = std::move(Done.Interfaces);
  const Edits &Changes = Done.Changes;
  if (Diags->failed() || !canApply(P, Changes) ||
      (Changes.empty() && !Result.HasDeviceCode && !Icc.UsesDeclspec &&
       Revised.empty()))
    return;
  Prelude Start{predefinedMacros(Opts)};
  if (Opts.FindsRaces)
    Start.Headers.emplace_back("offloadcc/races.h");
  addIccPrelude(Start, Icc, Result.HostLevel != 0, P.Tokens.PP);
  Result.HostSource = Start.text(P.Tokens.PP, Done.Declarations) +
                      renderFile(P.Tokens, Changes);
  if (Opts.Readable)
    Result.HostSource =
        layOut(Result.HostSource + shareCalleeGlobals(P), P.Tokens.PP);
  listDeviceSymbols(P, Done.Globals.getArrayRef(), Result);
}

bool Parse::mayHaveDeviceParse() const {
  return !ForDevice && Opts.Offload != OffloadMode::None &&
         (!Opts.DeviceArguments.empty() || !wantsPortableBranches(Original));
}

/// A library's header that tests for a Xeon Phi says nothing of OpenACC's
/// device.
bool Parse::differsForDevice() const {
  const SourceManager &Sources = Read->Tokens.PP.getSourceManager();
  auto IsInMainFile = [&](StringRef Macro) {
    return Sources.getBufferData(Sources.getMainFileID()).contains(Macro);
  };
  return !Opts.DeviceArguments.empty() ||
         (sawDeviceMacro(Read->Tokens.PP) &&
          (Read->HasMarks || Opts.MarkEverything ||
           llvm::any_of(Read->Directives, std::mem_fn(&Directive::isLEO)) ||
           llvm::any_of(DeviceMacros, IsInMainFile)));
}

bool Parse::wantsDeviceParse() const {
  return mayHaveDeviceParse() && Result.HasDeviceCode && !Diags->failed() &&
         differsForDevice();
}

void Parse::chooseProcessor(const ASTContext &Context) {
  if (!Icc.MayUseIntrinsics)
    return;
  ProcessorNeed Need = findProcessorNeed(Context);
  Result.HostLevel = Need.Level;
  if (Need.Level > 2 && !ForDevice)
    Diags->warn(Warning::Dialect, Need.Call,
                fmt::format("for this intrinsic the whole file is compiled "
                            "with -march=x86-64-v{}",
                            Need.Level));
}

} // namespace

std::optional<Translation> translate(const CompilerInvocation &Original,
                                     const Options &Opts,
                                     DiagnosticConsumer &Diagnostics) {
  Options Quiet = Opts;
  // The host needs to know what the device's kernels take.
  Quiet.Info = Quiet.LintOnly = false;
  // Outlives the thread that runs it.
  std::optional<Parse> Device;
  SecondParse Second(Diagnostics, [&] { return Device->run(); });
  Device.emplace(Original, Quiet, Second, Second, /*Device=*/nullptr);
  Device->IsForLint = Opts.LintOnly;
  Parse Host(Original, Opts, Diagnostics, Second, &*Device);
  if (!Host.run())
    return std::nullopt;
  return std::move(Host.Result);
}

} // namespace offloadcc
