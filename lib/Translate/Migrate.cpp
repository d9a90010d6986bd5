#include "offloadcc/Translate/Migrate.h"
#include "Instantiate.h"
#include "Invocations.h"
#include "offloadcc/Icc/Extensions.h"
#include "offloadcc/Icc/Lowering.h"
#include "offloadcc/Icc/Repairs.h"
#include "offloadcc/Lint/Lint.h"
#include "offloadcc/Migrate/Migrate.h"
#include "offloadcc/Plan/Validate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Passes messages on, and keeps our own errors, as against Clang's.
class ErrorLog : public DiagnosticConsumer {
public:
  explicit ErrorLog(DiagnosticConsumer &Next) : Next(Next) {}

  std::vector<std::pair<SourceLocation, std::string>> Ours;
  bool HasOthers = false;

private:
  void BeginSourceFile(const LangOptions &Language,
                       const Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    Next.HandleDiagnostic(Level, Info);
    if (Level < DiagnosticsEngine::Error)
      return;
    HasOthers |= Info.getID() < diag::DIAG_UPPER_LIMIT;
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Ours.emplace_back(Info.getLocation(), Text);
  }

  DiagnosticConsumer &Next;
};

class MigratingParse : public ASTFrontendAction {
public:
  MigratingParse(const Options &Opts, const MigrationInput &Input,
                 DiagnosticConsumer &Messages)
      : Errors(Messages), Repairer(Errors), Opts(Opts), Input(Input) {}

  ErrorLog Errors;
  Repairs Repairer;
  std::optional<Migration> Result;

private:
  struct Consumer : SemaConsumer {
    explicit Consumer(MigratingParse &Owner) : Owner(Owner) {}
    void InitializeSema(Sema &Actions) override {
      Owner.Repairer.watch(Actions, Owner.Read->Tokens, Owner.Opts);
    }
    void HandleTranslationUnit(ASTContext &Context) override {
      if (Migration Found;
          Owner.finish(Context, Found) && !Owner.Diags->failed())
        Owner.Result = std::move(Found);
      else
        Owner.keepErrors();
    }
    MigratingParse &Owner;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Diags.emplace(Compiler.getDiagnostics(), Opts);
    Read.emplace(PP);
    imposeConfiguration(PP, Input.Variation);
    startReading(PP, Opts, *Diags, *Read,
                 createIccFilters(PP, *Diags, *Read, Icc));
    return std::make_unique<Consumer>(*this);
  }

  bool finish(ASTContext &Context, Migration &Found);

  /// An error of Clang's may only mean that the branch needs other options.
  void keepErrors() {
    if (Input.Variation.Macros.empty() || Errors.HasOthers)
      return;
    Result.emplace();
    for (const auto &[Where, Text] : Errors.Ours)
      keepError(Read->Tokens, Where, Text, *Result);
  }

  const Options &Opts;
  const MigrationInput &Input;
  std::optional<Diagnostics> Diags;
  std::optional<Reading> Read;
  IccExtensions Icc;
};

bool MigratingParse::finish(ASTContext &Context, Migration &Found) {
  if (Repairer.conclude(
          *Diags, [&](const Edits &Changes, ArrayRef<std::string> Preamble) {
            prepareEdits(Read->Tokens, Changes, Preamble, Found);
          }))
    return true;
  if (Input.Variation.InstantiatesUnused && !Diags->failed())
    instantiateUnused(getCompilerInstance().getSema(), *Read);
  if (Diags->failed())
    return false;
  const CompilerInvocation &Invocation = getCompilerInstance().getInvocation();
  Program P{Context, Read->Tokens, Opts, *Diags};
  P.StrictAliasing = !Invocation.getCodeGenOpts().RelaxedAliasing;
  if (!Icc.Notation.empty()) {
    prepareEdits(P.Tokens, lowerArrayNotation(P, Icc.Notation), {}, Found);
    return true;
  }
  if (prepareReducers(P, *Read, Input, Found))
    return true;
  bool KeepsHostBranches = wantsPortableBranches(Invocation);
  if (!KeepsHostBranches && prepareVariants(P, *Read, Input, Found))
    return true;
  bindDirectives(*Read, P);
  validateBinding(P, Read->Directives);
  if (prepareBindings(P, *Read, Input, Found))
    return true;
  if (!validate(P) || Diags->failed())
    return false;
  ProgramPlan Plan = planProgram(P);
  if (Diags->failed())
    return false;
  migrateProgram(P, *Read, Plan, Input, KeepsHostBranches, Found);
  // What is declined in another configuration may not compile or run there.
  if (!Input.Variation.Macros.empty() &&
      llvm::any_of(Found.Changes, [](const auto &Entry) {
        return !Entry.second.Obstacles.empty();
      })) {
    lintTransfers(P);
    lintHostCode(P);
  }
  return true;
}

} // namespace

std::optional<Migration> proposeMigration(const CompilerInvocation &Parse,
                                          const Options &Opts,
                                          const MigrationInput &Input,
                                          DiagnosticConsumer &Diagnostics) {
  auto Invocation = std::make_shared<CompilerInvocation>(Parse);
  acceptVendorCode(*Invocation, Opts);
  PreprocessorOptions &Macros = Invocation->getPreprocessorOpts();
  for (const auto &[Name, Value] : Input.Variation.Macros)
    Value ? Macros.addMacroDef(Name + '=' + *Value)
          : Macros.addMacroUndef(Name);
  for (const auto &[File, Text] : Input.Texts)
    Macros.addRemappedFile(
        File, llvm::MemoryBuffer::getMemBuffer(Text, File).release());
  // The program's own compiler gives the warnings. This also keeps
  // ExecuteAction from printing a count of the messages.
  Invocation->getDiagnosticOpts().IgnoreWarnings = true;
  Invocation->getDiagnosticOpts().ShowCarets = false;

  Options Planning = Opts;
  Planning.LintOnly = Planning.Info = Planning.Pipeline = false;
  // A region that follows the pointers of a container's bare copy stops.
  if (!Input.Variation.Macros.empty())
    Planning.Warnings.insert(Planning.Warnings.begin(),
                             {Warning::NotCopyable, WarningSwitch::Error});
  MigratingParse Action(Planning, Input, Diagnostics);
  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Action.Repairer, /*ShouldOwnClient=*/false);
  Compiler.ExecuteAction(Action);
  return std::move(Action.Result);
}

} // namespace offloadcc
