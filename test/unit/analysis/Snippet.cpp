#include "Snippet.h"
#include "offloadcc/Analysis/Syntax/Statements.h"
#include "offloadcc/Frontend/Reader.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr const char *Prelude = R"(
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define ACC(...) PRAGMA(acc __VA_ARGS__)
extern "C" double sqrt(double), fmax(double, double), fabs(double);
extern "C" void *malloc(unsigned long);
void unseen(...);
)";

constexpr const char *Header =
    "\nvoid test(int n, int m, unsigned u, long l, int x, double s, double *a, "
    "double *b, double *__restrict r, int *k, double **rows) {\n";

const Stmt *statementAt(const Program &P, const Stmt *Body, size_t Offset) {
  const SourceManager &Sources = P.Context.getSourceManager();
  for (const Stmt *S : statementsIn(P, Body))
    if (Sources.getFileOffset(Sources.getExpansionLoc(S->getBeginLoc())) ==
        Offset)
      return S;
  return Body;
}

class Action : public ASTFrontendAction {
public:
  explicit Action(std::function<void(const Program &)> Use)
      : Use(std::move(Use)) {}

private:
  struct Consumer : ASTConsumer {
    explicit Consumer(Action &Owner) : Owner(Owner) {}
    void HandleTranslationUnit(ASTContext &Context) override {
      if (Owner.Diags->failed())
        return;
      Program P{Context, Owner.Read->Tokens, Owner.Opts, *Owner.Diags};
      bindDirectives(*Owner.Read, P);
      Owner.Use(P);
    }
    Action &Owner;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Diags.emplace(Compiler.getDiagnostics(), Opts);
    Read.emplace(Compiler.getPreprocessor());
    startReading(Compiler.getPreprocessor(), Opts, *Diags, *Read);
    return std::make_unique<Consumer>(*this);
  }

  std::function<void(const Program &)> Use;
  Options Opts = {.Info = true, .DeviceArguments = {}, .Warnings = {}};
  std::optional<Diagnostics> Diags;
  std::optional<Reading> Read;
};

} // namespace

const VarDecl *Snippet::variable(StringRef Name) const {
  for (const Decl *D : llvm::concat<const Decl *const>(
           llvm::to_vector_of<const Decl *>(Function->parameters()),
           llvm::to_vector_of<const Decl *>(Function->decls())))
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->getName() == Name)
      return Variable;
  llvm::reportFatalUsageError("the case has no variable " + Name);
}

const Expr *Snippet::expression(StringRef Text) const {
  for (const Stmt *S : statementsIn(P, Function->getBody()))
    if (const auto *E = dyn_cast<Expr>(S); E && P.text(E) == Text)
      return E->IgnoreImplicit();
  llvm::reportFatalUsageError("the case has no expression " + Text);
}

std::string ask(StringRef Code,
                llvm::function_ref<std::string(const Snippet &)> Question) {
  auto [Declarations, Statements] =
      Code.contains('$') ? Code.split('$') : std::pair(StringRef(), Code);
  std::string Text =
      Prelude + Declarations.str() + Header + Statements.str() + "\n}";
  size_t Mark = Text.find('@');
  std::erase(Text, '@');

  std::string Answer = "does not compile";
  auto Use = [&](const Program &P) {
    const auto *Function = P.Context.getTranslationUnitDecl()
                               ->lookup(&P.Context.Idents.get("test"))
                               .find_first<FunctionDecl>();
    Answer = Question({P, Function, statementAt(P, Function->getBody(), Mark)});
  };
  tooling::runToolOnCodeWithArgs(std::make_unique<Action>(Use), Text,
                                 {"-std=c++20", "-fopenmp", "-w", "-nostdinc"});
  return Answer;
}

std::string words(std::initializer_list<std::pair<bool, std::string>> All) {
  std::vector<std::string> Chosen;
  for (const auto &[Holds, Word] : All)
    if (Holds)
      Chosen.push_back(Word);
  return fmt::format("{}", fmt::join(Chosen, " "));
}

} // namespace offloadcc
