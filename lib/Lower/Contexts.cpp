// Keeps the meaning of the expressions that ask about a declaration or about
// the function around them, since a kernel has other ones: there a variable may
// be a reference, and the function has a generated name.
#include "Scope.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

bool isDecltypeAuto(QualType Type) {
  const AutoType *Deduced = Type->getContainedAutoType();
  return Deduced && Deduced->isDecltypeAuto();
}

class Rewriter final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Rewriter(Scope &S) : S(S), P(S.P), Changes(S.L.Out.Changes) {
    ShouldVisitTemplateInstantiations = true;
  }

private:
  TokenRange rangeOf(const Expr *E) const {
    return P.Tokens.rangeOf(E->getSourceRange());
  }

  /// The variable that \p E names, if the kernel declares another for it.
  const VarDecl *standInFor(const Expr *E) const {
    if (!isa<DeclRefExpr>(E))
      return nullptr;
    // In a template, the plan may have put another variable for the named one.
    auto Known = llvm::find_if(S.K.Used.Variables,
                               [&](const Use &U) { return U.Where == E; });
    const VarDecl *Variable =
        Known == S.K.Used.Variables.end() ? variableOf(E) : Known->Variable;
    if (!Variable)
      return nullptr;
    auto IsCaptured = [&](const Capture &C) { return C.Variable == Variable; };
    for (const Use &U : S.K.Used.of(Variable))
      if (U.Where == E && S.K.privateFor(P, U) && S.isOuter({Variable}))
        return Variable;
    return llvm::any_of(S.K.Captures, IsCaptured) ? Variable : nullptr;
  }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc Type) override {
    const Expr *Operand = Type.getUnderlyingExpr();
    const VarDecl *Variable = standInFor(Operand);
    if (!Variable)
      return true;
    TokenRange Name = rangeOf(Operand);
    std::string &Alias = DeclaredTypes[Variable];
    if (Alias.empty() && Variable->getType()->isVariablyModifiedType()) {
      Alias = S.typeOf({Variable});
    } else if (Alias.empty()) {
      Alias = S.Types.fresh(Variable->getName(), "declared");
      S.Types.line("typedef __decltype({}) {};", S.Types.spell(Name), Alias);
    }
    Changes.replace({Name.First - 2, Name.Last + 1}, Alias);
    return true;
  }

  /// \p Value initialises a `decltype(auto)` that was deduced as \p Deduced.
  void keepDeduction(const Expr *Value, QualType Deduced) {
    const Expr *Name = Value->IgnoreUnlessSpelledInSource();
    if (const VarDecl *Variable = standInFor(Name)) {
      std::string Text = Code(P, &Changes).spell(rangeOf(Name));
      if (Deduced->isReferenceType())
        Changes.replace(rangeOf(Name), '(' + Text + ')');
      else
        Changes.replace(rangeOf(Name), fmt::format("static_cast<{}>({})",
                                                   S.typeOf({Variable}), Text));
    }
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    if (Variable->hasInit() && isDecltypeAuto(Variable->getType()))
      keepDeduction(Variable->getInit(), Variable->getType());
    return true;
  }

  bool VisitReturnStmt(const ReturnStmt *Return) override {
    if (Inner && Return->getRetValue() &&
        isDecltypeAuto(Inner->getDeclaredReturnType()))
      keepDeduction(Return->getRetValue(), Inner->getReturnType());
    return true;
  }

  bool VisitUnaryExprOrTypeTraitExpr(
      const UnaryExprOrTypeTraitExpr *Query) override {
    if (Query->isArgumentType() || Query->isValueDependent() ||
        !llvm::is_contained({UETT_AlignOf, UETT_PreferredAlignOf},
                            Query->getKind()))
      return true;
    const VarDecl *Variable =
        standInFor(Query->getArgumentExpr()->IgnoreParens());
    if (Variable && Variable->hasAttr<AlignedAttr>())
      Changes.replace(
          rangeOf(Query),
          fmt::format("((offloadcc_size){})",
                      Query->EvaluateKnownConstInt(P.Context).getZExtValue()));
    return true;
  }

  bool VisitPredefinedExpr(const PredefinedExpr *Name) override {
    const SourceManager &Sources = P.Context.getSourceManager();
    // `assert` is easier to read than what it expands to.
    if (Inner || !Name->getFunctionName() ||
        (P.Opts.Readable && Sources.isInSystemMacro(Name->getLocation())))
      return true;
    if (Name->getIdentKind() != PredefinedIdentKind::PrettyFunction ||
        !S.K.Region->Function->isTemplateInstantiation()) {
      Changes.replace(rangeOf(Name),
                      stringLiteral(Name->getFunctionName()->getString()));
      return true;
    }
    // One text serves all instantiations.
    if (!std::exchange(HasSignature, true))
      S.Host.line("static __typeof__(__PRETTY_FUNCTION__) &offloadcc_signature "
                  "= __PRETTY_FUNCTION__;");
    Changes.replace(rangeOf(Name), "offloadcc_signature");
    return true;
  }

  bool VisitSourceLocExpr(const SourceLocExpr *Query) override {
    if (!Inner && Query->getIdentKind() == SourceLocIdentKind::Function)
      Changes.replace(rangeOf(Query),
                      fmt::format("((const char *){})",
                                  stringLiteral(PredefinedExpr::ComputeName(
                                      PredefinedIdentKind::Function,
                                      S.K.Region->Function))));
    return true;
  }

  /// The default is written elsewhere.
  bool TraverseCXXDefaultArgExpr(const CXXDefaultArgExpr *) override {
    return true;
  }

  /// False in a member function of a class that the kernel defines.
  bool usesRegionsThis(const LambdaExpr *Lambda) const {
    return llvm::any_of(S.K.Used.This, [&](const Use &U) {
      return rangeOf(Lambda).contains(rangeOf(U.Where).First);
    });
  }

  void captureThis(const LambdaCapture &Listed, bool CopiesOthers) {
    unsigned Index = P.Tokens.indexOf(Listed.getLocation());
    assert(Listed.getCaptureKind() == LCK_This && "validate() refuses *this");
    if (CopiesOthers) {
      // After `=`, only references may be listed.
      Changes.replace({Index, Index}, "&offloadcc_this");
    }
  }

  /// A lambda captures no global or static, but it must capture the variable
  /// that stands for one, and by reference.
  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    for (const LambdaCapture &Listed : Lambda->explicit_captures())
      if (Listed.capturesThis() && usesRegionsThis(Lambda))
        captureThis(Listed, Lambda->getCaptureDefault() == LCD_ByCopy);
    if (Lambda->getCaptureDefault() == LCD_ByRef)
      return true;
    TokenRange Text = rangeOf(Lambda),
               List = P.Tokens.rangeOf(Lambda->getIntroducerRange());
    Text.First = List.Last;
    std::vector<std::string> Added;
    for (const Capture &C : S.K.Captures)
      if (C.Variable->hasGlobalStorage() && C.Form != Capture::Constant &&
          C.Form != Capture::PerThread &&
          llvm::any_of(S.K.Used.of(C.Variable), [&](const Use &U) {
            return U.Where && Text.contains(rangeOf(U.Where).First);
          }))
        Added.push_back('&' + S.nameOf({C.Variable}));
    if (!Added.empty())
      Changes.replace({List.Last, List.Last},
                      fmt::format("{}{}]",
                                  List.Last > List.First + 1 ? ", " : "",
                                  fmt::join(Added, ", ")));
    return true;
  }

  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    llvm::SaveAndRestore<const FunctionDecl *> Nested(
        Inner, Lambda->getCallOperator());
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    llvm::SaveAndRestore Nested(Inner, Function ? Function : Inner);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  Scope &S;
  const Program &P;
  Edits &Changes;
  /// The lambda or member function, written in the kernel, that is being read.
  const FunctionDecl *Inner = nullptr;
  llvm::DenseMap<const VarDecl *, std::string> DeclaredTypes;
  bool HasSignature = false;
};

bool asksAboutContext(const Token &Word) {
  return Word.isOneOf(tok::kw_decltype, tok::kw_alignof, tok::kw__Alignof,
                      tok::kw___alignof, tok::kw___func__, tok::kw___FUNCTION__,
                      tok::kw___PRETTY_FUNCTION__, tok::kw___builtin_FUNCTION);
}

} // namespace

void keepContext(Scope &S) {
  if (S.K.Used.Lambdas.empty() &&
      llvm::none_of(llvm::seq_inclusive(S.K.Tokens.First, S.K.Tokens.Last),
                    [&](unsigned Index) {
                      return asksAboutContext(S.P.Tokens[Index].Token);
                    }))
    return;
  Rewriter Visitor(S);
  for (const Stmt *Part : S.K.Statements)
    Visitor.TraverseStmt(Part);
}

std::string floatingPointPragmas(const Program &P, const Kernel &K) {
  std::string Text;
  if (P.Tokens.Settings.empty())
    return Text;
  for (const Stmt *Outer = K.Statements.front();
       (Outer = P.parent(Outer, K.Region->Function));) {
    unsigned Brace = P.Tokens.indexOf(Outer->getBeginLoc());
    if (!isa<CompoundStmt>(Outer) || K.Tokens.contains(Brace))
      continue;
    for (unsigned Index = P.Tokens.nextCode(Brace); Index > Brace; --Index)
      if (P.Tokens.settingAt(Index) == TokenLog::Setting::FloatingPoint)
        Text.insert(0, "\n#pragma " + P.Tokens.line(Index).Text);
  }
  return Text.empty() ? Text : Text + lineMark(P.Tokens, K.Region->Location);
}

} // namespace offloadcc
