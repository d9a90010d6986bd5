#include "offloadcc/Translate/Translate.h"
#include "SecondParse.h"
#include "offloadcc/Frontend/Reader.h"
#include "offloadcc/Icc/DeviceMacros.h"
#include "offloadcc/Icc/Extensions.h"
#include "offloadcc/Icc/Intrinsics.h"
#include "offloadcc/Icc/Lowering.h"
#include "offloadcc/Icc/Repairs.h"
#include "offloadcc/Lint/Lint.h"
#include "offloadcc/Lower/Layout.h"
#include "offloadcc/Lower/Lower.h"
#include "offloadcc/Lower/ReservedNames.h"
#include "offloadcc/Plan/Validate.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/StringSet.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// icc takes `__declspec` on Linux too.
constexpr StringRef DeclspecMacro =
    "__declspec(...)=__attribute__((__VA_ARGS__))";

/// Raising the processor must not change which branches are compiled.
constexpr StringRef ProcessorMacros[] = {
    "__SSE3__",     "__SSSE3__",    "__SSE4_1__",   "__SSE4_2__",
    "__POPCNT__",   "__AVX__",      "__AVX2__",     "__FMA__",
    "__BMI__",      "__BMI2__",     "__F16C__",     "__AVX512F__",
    "__AVX512BW__", "__AVX512CD__", "__AVX512DQ__", "__AVX512VL__"};

std::string definition(StringRef Macro) {
  auto [Name, Value] = Macro.split('=');
  return fmt::format("#ifndef {}\n#define {} {}\n#endif\n",
                     Name.split('(').first.str(), Name.str(), Value.str());
}

/// A repair may bring an error to light that needs another. Past this many
/// revisions, the errors stand.
constexpr size_t MaxRepairRounds = 16;

bool wantsPortableBranches(const CompilerInvocation &Invocation) {
  return llvm::is_contained(Invocation.getPreprocessorOpts().Macros,
                            std::pair<std::string, bool>("__MIC__", true));
}

/// One parse of the file, for the host or for the device.
class Parse : public ASTFrontendAction {
public:
  /// The host's pass is given the \p Device's, which \p Second runs.
  Parse(const CompilerInvocation &Original, const Options &Opts,
        DiagnosticConsumer &Messages, SecondParse &Second, Parse *Device)
      : Original(Original), Opts(Opts), Messages(Texts, Messages),
        Second(Second), Device(Device), ForDevice(!Device) {}

  bool run();

  Translation Result;
  KernelInterfaces Interfaces;
  /// Whether only messages and Interfaces are wanted, about the user's code.
  bool Skims = false;

private:
  struct Consumer : SemaConsumer {
    explicit Consumer(Parse &Owner) : Owner(Owner) {}
    void InitializeSema(Sema &Actions) override {
      if (Owner.MayRepair)
        Owner.Mended->watch(Actions, Owner.Read->Tokens);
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
    if (mayHaveDevicePass() &&
        (!Opts.DeviceArguments.empty() ||
         looksDeviceDependent(Compiler.getPreprocessor())))
      Second.startEarly();
    return std::make_unique<Consumer>(*this);
  }

  bool parse();
  bool revise(const Program &P);
  void checkAllBound(const Program &P);
  void finish(ASTContext &Context);
  void lower(const Program &P, ProgramPlan &Plan);
  bool mayHaveDevicePass() const;
  bool wantsDevicePass() const;
  void chooseProcessor(const ASTContext &Context);
  Edits respell() const;
  bool checkIncludedFiles(const Edits &Changes);
  std::string prelude(const Lowered &Done) const;
  void listDeviceSymbols(const Program &P, const Lowered &Done);

  const CompilerInvocation &Original;
  const Options &Opts;
  Revisions Texts;
  RevisionMessages Messages;
  SecondParse &Second;
  Parse *Device;
  bool ForDevice;
  std::optional<Diagnostics> Diags;
  std::optional<Reading> Read;
  IccExtensions Icc;
  std::optional<Repairs> Mended;
  /// Whether the latest text has loops in place of array notation.
  bool HasGeneratedLoops = false;
  bool MayRepair = true;
};

bool Parse::run() {
  // After the last repair, one round may rename and one may make loops.
  for (size_t Round = 0; Round <= MaxRepairRounds + 2; ++Round) {
    MayRepair = Round < MaxRepairRounds;
    bool Passed = parse();
    if (Texts.size() == Round)
      return Passed;
  }
  llvm::reportFatalInternalError("each revision of the file needs another");
}

bool Parse::parse() {
  auto Invocation = std::make_shared<CompilerInvocation>(Original);
  PreprocessorOptions &Macros = Invocation->getPreprocessorOpts();
  Macros.Includes.insert(Macros.Includes.begin(), "offloadcc/icc.h");
  std::vector<std::string> &Warnings = Invocation->getDiagnosticOpts().Warnings;
  if (!llvm::is_contained(Warnings, "error"))
    for (const char *Name : LenientWarnings)
      Warnings.insert(Warnings.begin(), fmt::format("no-error={}", Name));
  if (!Texts.empty()) {
    Macros.addRemappedFile(Original.getFrontendOpts().Inputs.front().getFile(),
                           Texts.latest());
    Macros.RetainRemappedFileBuffers = true;
  }
  // The parse before has given Clang's warnings, about the user's own text.
  if (HasGeneratedLoops)
    Warnings = {"no-everything"};
  Messages.startParse();
  if (!Invocation->getLangOpts().DeclSpecKeyword)
    Macros.addMacroDef(DeclspecMacro);
  if (ForDevice) {
    addDeviceOptions(*Invocation, Opts);
    Invocation->getDiagnosticOpts().IgnoreWarnings = true;
    Invocation->getHeaderSearchOpts().Verbose = false;
    Invocation->getFrontendOpts().SkipFunctionBodies = Skims;
  }
  // Stops ExecuteAction from printing a count of the messages.
  Invocation->getDiagnosticOpts().ShowCarets = false;
  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Mended.emplace(Messages),
                             /*ShouldOwnClient=*/false);
  Compiler.ExecuteAction(*this);
  return Diags && !Diags->failed();
}

/// Returns whether the file needed a revision that is not a repair.
bool Parse::revise(const Program &P) {
  bool HasNotation = !Icc.Notation.empty();
  unsigned Before = Diags->errorCount();
  Edits Changes;
  if (!HasGeneratedLoops && (HasNotation || !Read->Directives.empty()))
    Changes = renameReservedNames(P);
  if (Changes.empty() && HasNotation) {
    Changes = lowerArrayNotation(P, Icc.Notation);
    HasGeneratedLoops = true;
  }
  if (!Changes.empty() && !Diags->failed())
    Texts.add(P.Tokens, Changes);
  return HasNotation || !Changes.empty() || Diags->errorCount() != Before;
}

/// A directive that no walk of the tree has reached would be dropped.
void Parse::checkAllBound(const Program &P) {
  llvm::DenseSet<SourceLocation> Bound;
  for (const Construct &D : P.Constructs)
    Bound.insert(D.Location);
  for (const auto &[Marker, Instance] : P.Markers)
    Bound.insert(Marker->getBeginLoc());
  for (const Directive &D : Read->Directives)
    if (!Skims && !Bound.contains(D.Location) &&
        D.Kind != DirectiveKind::Routine && D.Kind != DirectiveKind::Cache)
      Diags->error(D.Location, fmt::format("'{}' cannot be used here; put it "
                                           "in the body of a function",
                                           D.Name));
}

void Parse::finish(ASTContext &Context) {
  if (Mended->conclude(*Diags, Texts))
    return;
  // After an error of Clang's, the tree has holes.
  if (Context.getDiagnostics().getNumErrors() > Diags->errorCount())
    return;
  Program P{Context, Read->Tokens, Opts, *Diags};
  P.StrictAliasing = !Original.getCodeGenOpts().RelaxedAliasing;
  P.HasDevicePass =
      ForDevice || (mayHaveDevicePass() && (!Opts.DeviceArguments.empty() ||
                                            sawDeviceMacro(Read->Tokens.PP)));
  Result.HasDeviceCode =
      !Read->Directives.empty() || Read->HasMarks || Opts.MarkEverything;
  if (revise(P))
    return;
  unsigned Before = Diags->errorCount();
  if (Result.HasDeviceCode) {
    bindDirectives(*Read, P);
    checkAllBound(P);
  }
  bool AreAllBound = Diags->errorCount() == Before;
  if (!validate(P) || !AreAllBound)
    return;
  lintTransfers(P);
  if (!ForDevice) {
    checkOpenMPTargets(P);
    lintHostCode(P);
  }

  KernelInterfaces Theirs;
  if (wantsDevicePass()) {
    if (!Second.await())
      return Diags->fail();
    Result.DeviceSource = std::move(Device->Result.HostSource);
    Result.DeviceGlobals = std::move(Device->Result.DeviceGlobals);
    Result.MarkedSymbols = std::move(Device->Result.MarkedSymbols);
    Result.DeviceLevel = Device->Result.HostLevel;
    Theirs = std::move(Device->Interfaces);
  }
  chooseProcessor(Context);

  ProgramPlan Plan = planProgram(P, Theirs);
  lintPlans(P, Plan);
  if (Opts.LintOnly || Skims || Diags->failed())
    Interfaces = interfacesOf(P, Plan);
  else
    lower(P, Plan);
  Diags->printInformation(llvm::errs());
}

void Parse::lower(const Program &P, ProgramPlan &Plan) {
  Edits Given = respell();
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
  if (Diags->failed() || !checkIncludedFiles(Changes) ||
      (Changes.empty() && !Result.HasDeviceCode && !Icc.UsesDeclspec &&
       Texts.empty()))
    return;
  Result.HostSource = prelude(Done) + renderFile(P.Tokens, Changes);
  if (Opts.Readable)
    Result.HostSource =
        layOut(Result.HostSource + shareCalleeGlobals(P), P.Tokens.PP);
  listDeviceSymbols(P, Done);
}

bool Parse::mayHaveDevicePass() const {
  return !ForDevice && Opts.Offload != OffloadMode::None &&
         (!Opts.DeviceArguments.empty() || !wantsPortableBranches(Original));
}

bool Parse::wantsDevicePass() const {
  return mayHaveDevicePass() && Result.HasDeviceCode && !Diags->failed() &&
         (!Opts.DeviceArguments.empty() || sawDeviceMacro(Read->Tokens.PP));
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

/// Each pragma becomes a comment, and each mark goes.
Edits Parse::respell() const {
  Edits Changes;
  // Moved text would count in another order, so these are written expanded.
  for (unsigned Index : Read->Counters)
    if (!Read->Directives.empty() && Read->Tokens.location(Index).isMacroID() &&
        Read->Tokens[Index].Is == TokenLog::Role::Code)
      Changes.replace({Index, Index}, Read->Tokens.spelling(Index));
  for (const Respelling &Change : Read->Respellings)
    Changes.replace(Change.Tokens, Change.Text);
  for (const Directive &D : Read->Directives) {
    TokenRange Range = Read->Tokens.pragma(D.Token);
    std::string Text = Read->Tokens.text({Range.First + 1, Range.Last});
    for (size_t At; (At = Text.find("*/")) != std::string::npos;)
      Text.insert(At + 1, " ");
    Changes.replace(Range, generatedLine(Opts, "/* " + Text + " */"));
  }
  return Changes;
}

/// The compiler reads a file given with `-include` as it stands.
bool Parse::checkIncludedFiles(const Edits &Changes) {
  const TokenLog &Log = Read->Tokens;
  const SourceManager &Sources = Log.PP.getSourceManager();
  for (unsigned Index = 0; Log[Index].Is == TokenLog::Role::Include &&
                           !Sources.isWrittenInMainFile(Log.location(Index));
       Index = Log.line(Index).Last + 1)
    for (unsigned Inner = Index; Inner <= Log.line(Index).Last; ++Inner)
      if (Changes.at(Inner) && Log[Inner].Is != TokenLog::Role::Pragma) {
        Diags->error(Log.location(Inner),
                     "a file named by '-include', or precompiled, cannot hold "
                     "this; '#include' it in the source instead");
        return false;
      }
  return true;
}

std::string Parse::prelude(const Lowered &Done) const {
  std::string Text;
  for (const std::string &Macro : predefinedMacros(Opts))
    Text += definition(Macro);
  if (Icc.UsesDeclspec)
    Text += definition(DeclspecMacro);
  for (StringRef Name : ProcessorMacros)
    if (Result.HostLevel &&
        !Read->Tokens.PP.getIdentifierInfo(Name)->hasMacroDefinition())
      Text += fmt::format("#undef {}\n", Name.str());
  // The user's -Dcount=10 must not reach our header's own `count`.
  std::set<std::string> Theirs;
  for (const auto &[Macro, IsUndef] :
       Read->Tokens.PP.getPreprocessorOpts().Macros)
    if (StringRef Name = StringRef(Macro).split('=').first.split('(').first;
        !IsUndef && !Name.starts_with("_") && Name.upper() != Name)
      Theirs.insert(Name.str());
  std::string Ours = Icc.UsesBuiltins ? "#include <offloadcc/icc.h>\n" : "";
  Ours += "#include <offloadcc/kernel.h>\n" + Done.Prelude;
  return Text + withoutMacros(Ours, Theirs);
}

void Parse::listDeviceSymbols(const Program &P, const Lowered &Done) {
  ASTNameGenerator Linkage(P.Context);
  llvm::StringSet<> Listed;
  Listed.insert_range(Result.DeviceGlobals);
  auto Add = [&](const ValueDecl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable ? Variable->isStaticLocal() || Variable->hasLocalStorage() ||
                       Variable->getTLSKind()
                 : isa<CXXMethodDecl, CXXDeductionGuideDecl>(D))
      return;
    std::vector<std::string> &List =
        Variable ? Result.DeviceGlobals : Result.DeviceFunctions;
    if (std::string Name = Linkage.getName(D);
        !Name.empty() && Listed.insert(Name).second)
      List.push_back(Name);
  };
  llvm::for_each(P.Marked, Add);
  for (const ValueDecl *D : P.Marked)
    if (!isa<CXXDeductionGuideDecl>(D))
      llvm::append_range(Result.MarkedSymbols,
                         isa<CXXConstructorDecl, CXXDestructorDecl>(D)
                             ? Linkage.getAllManglings(D)
                             : std::vector{Linkage.getName(D)});
  // A region may be given a pointer to one.
  for (const auto &[Routine, Marking] : P.Routines)
    if (!Routine->isTemplated() && Routine->isDefined())
      Add(Routine);
  llvm::for_each(P.Mapped, Add);
  llvm::for_each(Done.Globals, Add);
}

} // namespace

std::vector<std::string> predefinedMacros(const Options &Opts) {
  std::vector<std::string> Macros;
  if (Opts.OpenACC)
    Macros.emplace_back("_OPENACC=202211");
  if (Opts.Offload != OffloadMode::None)
    Macros.emplace_back("__INTEL_OFFLOAD=1");
  return Macros;
}

void addDeviceOptions(CompilerInvocation &Invocation, const Options &Opts) {
  PreprocessorOptions &Macros = Invocation.getPreprocessorOpts();
  if (!wantsPortableBranches(Invocation)) {
    for (StringRef Name : DeviceMacros)
      Macros.addMacroDef(Name);
    Macros.addMacroDef("OFFLOADCC_DEVICE_PASS");
  }
  for (StringRef Word : Opts.DeviceArguments)
    if (Word.consume_front("-D"))
      Macros.addMacroDef(Word);
    else if (Word.consume_front("-U"))
      Macros.addMacroUndef(Word);
    else if (Word.consume_front("-I"))
      Invocation.getHeaderSearchOpts().AddPath(Word, frontend::Angled,
                                               /*IsFramework=*/false,
                                               /*IgnoreSysRoot=*/true);
}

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
  Device->Skims = Opts.LintOnly;
  Parse Host(Original, Opts, Diagnostics, Second, &*Device);
  if (!Host.run())
    return std::nullopt;
  return std::move(Host.Result);
}

} // namespace offloadcc
