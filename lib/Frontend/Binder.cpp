// Finds the markers in the syntax tree, and makes a Construct of each.
#include "BareSubscripts.h"
#include "DeclaredExtent.h"
#include "SurplusDimensions.h"
#include "offloadcc/Frontend/Reader.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// The operands in `(void)(a), (void)(b), 1`.
std::vector<const Expr *> operandsOf(const Expr *List) {
  std::vector<const Expr *> Operands;
  for (const auto *Comma =
           dyn_cast<BinaryOperator>(List->IgnoreImplicit()->IgnoreParens());
       Comma; Comma = dyn_cast<BinaryOperator>(Comma->getLHS())) {
    for (const Expr *Side : {Comma->getRHS(), Comma->getLHS()})
      if (const auto *Cast = dyn_cast<CStyleCastExpr>(Side->IgnoreImpCasts()))
        Operands.push_back(cast<ParenExpr>(Cast->getSubExpr()->IgnoreImplicit())
                               ->getSubExpr()
                               ->IgnoreImpCasts());
  }
  std::reverse(Operands.begin(), Operands.end());
  return Operands;
}

class OperandBinder {
public:
  explicit OperandBinder(const Expr *List) : Values(operandsOf(List)) {}

  void bind(Clause &C) const {
    for (Operand &Argument : C.Arguments)
      bind(Argument);
    for (DataRef &Ref : C.Refs)
      bindData(Ref);
    Modifiers &With = C.With;
    bind(With.Length);
    for (std::optional<DataRef> *Data : {&With.Into, &With.Alloc})
      if (*Data)
        bindData(**Data);
    for (auto *Value : {&With.AllocIf, &With.FreeIf, &With.Align})
      if (*Value)
        bind(**Value);
    for (DataRef &Value :
         llvm::concat<DataRef>(With.Extent, With.IntoExtent, With.AllocExtent))
      bind(Value);
  }

private:
  void bind(Operand &Unbound) const {
    assert(Unbound.Slot < std::ssize(Values) && "the marker lacks an operand");
    if (Unbound)
      Unbound.Value = Values[Unbound.Slot];
  }

  void bind(DataRef &Ref) const {
    bind(Ref.Base);
    for (Dimension &Dim : Ref.Dimensions)
      for (Operand *Bound : {&Dim.Start, &Dim.Length, &Dim.Stride})
        bind(*Bound);
  }

  void bindData(DataRef &Ref) const {
    bind(Ref);
    while (true) {
      Ref.Base.Value = Ref.Base.Value->IgnoreParenImpCasts();
      const auto *Element = dyn_cast<ArraySubscriptExpr>(Ref.Base.Value);
      if (!Element || Element->getType()->isPointerType())
        return;
      Ref.Base.Value = Element->getBase();
      Ref.Dimensions.insert(Ref.Dimensions.begin(),
                            {{Ref.Base.Slot, Element->getIdx()},
                             {},
                             {},
                             true,
                             Element->getRBracketLoc()});
    }
  }

  std::vector<const Expr *> Values;
};

class Binder final : public ConstDynamicRecursiveASTVisitor {
public:
  Binder(const Reading &Read, Program &Result)
      : Read(Read), Result(Result), Sources(Result.Context.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
    for (const Directive &D : Read.Directives) {
      InSystemHeaders |= Sources.isInSystemHeader(D.Location);
      if (D.Kind == DirectiveKind::Routine)
        Routines.push_back(&D);
      else if (D.Kind == DirectiveKind::Cache)
        Result.Caches.push_back(&D);
      else
        ByLocation[D.Location] = &D;
    }
  }

  void run() {
    TraverseDecl(Result.Context.getTranslationUnitDecl());
    for (Construct &C : Result.Constructs)
      if (const Stmt *Written = WrittenBodies.lookup(C.Token);
          Written && C.Body)
        C.WrittenBody = Written;
    for (const Directive *Routine : Routines)
      bindRoutine(*Routine);
    for (Construct &C : Result.Constructs)
      if (C.Function) {
        foldSurplusDimensions(Result, C);
        addDeclaredExtents(Result, C);
        readBareSubscripts(Result, C);
      }
  }

private:
  bool TraverseDecl(const Decl *D) override {
    if (D && !InSystemHeaders && !isa<TranslationUnitDecl>(D) &&
        Sources.isInSystemHeader(D->getLocation()))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseStmt(const Stmt *S) override {
    if (!S || !holdsOnlyChildren(S))
      return ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
    forEachChild(S, [&](const Stmt *Child) { TraverseStmt(Child); });
    return true;
  }

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    noteFunction(Function);
    walkFunction(Function, nullptr);
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    noteFunction(Lambda->getCallOperator());
    walkLambda(Lambda, nullptr);
    return true;
  }

  bool VisitValueDecl(const ValueDecl *D) override {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if ((Variable ? Variable->isFileVarDecl() : isa<FunctionDecl>(D)) &&
        !D->isTemplated() && isMarked(D))
      Result.Marked.insert(cast<ValueDecl>(D->getCanonicalDecl()));
    return true;
  }

  bool VisitStaticAssertDecl(const StaticAssertDecl *Marker) override {
    if (const Directive *D = ByLocation.lookup(Marker->getLocation()))
      addConstruct(*D, cast<UnaryExprOrTypeTraitExpr>(
                           Marker->getAssertExpr()->IgnoreImplicit())
                           ->getArgumentExpr());
    return true;
  }

  bool isMarked(const ValueDecl *D) const {
    for (const auto *Annotation : D->specific_attrs<AnnotateAttr>())
      if (Annotation->getAnnotation() == MarkAnnotation)
        return true;
    return Result.Opts.MarkEverything ||
           llvm::any_of(Read.MarkedRanges, [&](TokenRange Range) {
             return Range.contains(Read.Tokens.indexOf(D->getLocation()));
           });
  }

  void noteFunction(const FunctionDecl *Function) {
    if (!Routines.empty() && !Function->isTemplateInstantiation())
      Functions.try_emplace(Read.Tokens.indexOf(Function->getLocation()),
                            Function);
  }

  void bindRoutine(const Directive &Routine) {
    if (Routine.RoutineName.empty()) {
      auto Next = Functions.upper_bound(Routine.Token);
      if (Next == Functions.end())
        return Result.Diags.error(
            Routine.Location, "'routine' needs a function after it, or a name");
      Result.Routines[Next->second->getCanonicalDecl()] = &Routine;
      return;
    }
    // A name may also be a library function's or a lambda's, which need
    // nothing.
    for (auto [Index, Function] : Functions)
      if (Function->getNameAsString() == Routine.RoutineName)
        Result.Routines[Function->getCanonicalDecl()] = &Routine;
  }

  Construct &addConstruct(const Directive &D, const Expr *Operands) {
    Construct &Added = Result.Constructs.emplace_back(Construct{D});
    OperandBinder Values(Operands);
    for (Clause &C : llvm::concat<Clause>(Added.Clauses, Added.IgnoredClauses))
      Values.bind(C);
    for (auto [By, Ref] : Added.items())
      if (const VarDecl *Variable = variableOf(Ref.Base.Value);
          Variable && By.mapsData())
        Result.Mapped.insert(Variable);
    if (D.Kind == DirectiveKind::Declare)
      Result.Declares.push_back(&Added);
    return Added;
  }

  void walkFunction(const FunctionDecl *Function, Construct *Parent) {
    if (Function->doesThisDeclarationHaveABody() &&
        Walked.insert(Function).second)
      walk(Function->getBody(), Function, Parent);
  }

  void walkLambda(const LambdaExpr *Lambda, Construct *Parent) {
    // In a region, a lambda is a routine like any other.
    if (Parent && Parent->compute())
      Parent = nullptr;
    walkFunction(Lambda->getCallOperator(), Parent);
    if (const auto *Generic = Lambda->getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        walkFunction(Instance, Parent);
  }

  void walk(const Stmt *S, const FunctionDecl *Function, Construct *Parent) {
    if (!S)
      return;
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      return walkLambda(Lambda, Parent);
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      return walk(Captured->getCapturedStmt(), Function, Parent);
    const auto *Marker = dyn_cast<SwitchStmt>(S);
    const Directive *D =
        Marker ? ByLocation.lookup(Marker->getSwitchLoc()) : nullptr;
    if (!D)
      return forEachChild(
          S, [&](const Stmt *Child) { walk(Child, Function, Parent); });
    const Stmt *Body = markedStatement(Marker);
    if (Function->isDependentContext()) {
      Result.Markers[Marker] = nullptr;
      WrittenBodies.try_emplace(D->Token, Body);
      return walk(Body, Function, nullptr);
    }
    Construct &Added = addConstruct(*D, Marker->getCond());
    Added.Marker = Marker;
    Added.Function = Function;
    Added.Body = Added.WrittenBody = D->takesStatement() ? Body : nullptr;
    Added.Parent = Parent;
    if (Parent)
      Parent->Children.push_back(&Added);
    Result.Markers[Marker] = &Added;
    walk(Added.Body, Function, &Added);
  }

  const Reading &Read;
  Program &Result;
  const SourceManager &Sources;
  bool InSystemHeaders = false;
  llvm::DenseMap<SourceLocation, const Directive *> ByLocation;
  std::vector<const Directive *> Routines;
  /// By the entry of the name in the TokenLog.
  std::map<unsigned, const FunctionDecl *> Functions;
  llvm::DenseSet<const FunctionDecl *> Walked;
  llvm::DenseMap<unsigned, const Stmt *> WrittenBodies;
};

} // namespace

void bindDirectives(const Reading &Read, Program &Result) {
  Binder(Read, Result).run();
}

} // namespace offloadcc
