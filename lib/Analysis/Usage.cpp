#include "offloadcc/Analysis/Usage.h"
#include "offloadcc/Analysis/Uses.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

/// What \p Ancestors, innermost last, do with the lvalue \p Object.
Effect effectOn(const Expr *Object, ArrayRef<const Stmt *> Ancestors) {
  auto AddressTaken = [&](QualType Seen) {
    return isReadOnly(Seen) ? Effect::Lend : Effect::Escape;
  };
  if (Ancestors.empty())
    return Effect::Read;
  const auto *Parent = dyn_cast<Expr>(Ancestors.back());
  Ancestors = Ancestors.drop_back();
  if (!Parent)
    return AddressTaken(Object->getType());
  if (isa<UnaryExprOrTypeTraitExpr>(Parent))
    return Effect::Unevaluated;
  if (const auto *Cast = dyn_cast<CastExpr>(Parent)) {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        Cast->getCastKind() == CK_ToVoid)
      return Effect::Read;
    if (Cast->getCastKind() == CK_ArrayToPointerDecay && !Ancestors.empty()) {
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Ancestors.back()))
        return effectOn(Element, Ancestors.drop_back());
      if (const auto *Passed = dyn_cast<ImplicitCastExpr>(Ancestors.back());
          Passed && Passed->getType()->isPointerType())
        return AddressTaken(Passed->getType()->getPointeeType());
    }
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Parent);
      Unary && Unary->isIncrementDecrementOp())
    return Effect::Write;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Parent);
      Binary && Binary->isAssignmentOp())
    return Binary->getLHS() == Object ? Effect::Write : Effect::Read;
  if (Parent->isGLValue() &&
      isa<ParenExpr, CastExpr, MemberExpr, ConditionalOperator, UnaryOperator>(
          Parent))
    return effectOn(Parent, Ancestors);
  return AddressTaken(Object->getType());
}

class Collector final : public ConstDynamicRecursiveASTVisitor {
public:
  Collector(const Program &P, Uses &Found) : P(P), Found(Found) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseStmt(const Stmt *S) override {
    if (!S)
      return true;
    if (isa<SwitchStmt>(S) && P.Markers.contains(S))
      return traverseMarker(S);
    // Each loop of a nest is asked about, and a block's answer serves them all.
    if (isa<CompoundStmt>(S) && !Ancestors.empty() && !InLocalClass) {
      Found.add(collectUses(P, S));
      return true;
    }
    if (const auto *OpenMP = dyn_cast<OMPExecutableDirective>(S))
      return traverseOpenMP(OpenMP);
    if (const auto *E = dyn_cast<Expr>(S))
      noteExpression(E);
    Found.HasLoop |= isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
    Ancestors.push_back(S);
    if (const auto *List = dyn_cast<InitListExpr>(S)) {
      // Only the semantic form shows which initialisers are mere reads.
      if (List->getSemanticForm())
        List = List->getSemanticForm();
      for (const Expr *Initializer : List->inits())
        TraverseStmt(Initializer);
    } else if (holdsOnlyChildren(S)) {
      forEachChild(S, [&](const Stmt *Child) { TraverseStmt(Child); });
    } else {
      ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
    }
    Ancestors.pop_back();
    return true;
  }

private:
  bool VisitValueDecl(const ValueDecl *D) override {
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        !Variable || !Variable->hasExternalStorage())
      Found.Declared.insert(D->getCanonicalDecl());
    if (const auto *Decomposed = dyn_cast<DecompositionDecl>(D))
      Found.Declared.insert_range(Decomposed->bindings());
    return true;
  }

  bool TraverseCXXRecordDecl(const CXXRecordDecl *Class) override {
    llvm::SaveAndRestore Nested(InLocalClass, true);
    return ConstDynamicRecursiveASTVisitor::TraverseCXXRecordDecl(Class);
  }

  bool traverseMarker(const Stmt *Marker) {
    if (const Construct *Inner = P.constructAt(Marker)) {
      Found.Constructs.push_back(Inner);
      llvm::SaveAndRestore<std::vector<const Stmt *>> Apart(Ancestors, {});
      for (const Clause &C : Inner->Clauses) {
        if (C.Kind == ClauseKind::If && Inner->Kind == DirectiveKind::Atomic)
          TraverseStmt(C.Arguments.front().Value);
        if (C.Kind != ClauseKind::Private && C.Kind != ClauseKind::Reduction)
          continue;
        for (const DataRef &Ref : C.Refs)
          for (const Dimension &Dim : Ref.Dimensions) {
            TraverseStmt(Dim.Start.Value);
            TraverseStmt(Dim.Length.Value);
          }
      }
    }
    return TraverseStmt(markedStatement(Marker));
  }

  bool traverseOpenMP(const OMPExecutableDirective *Pragma) {
    for (const OMPClause *C : Pragma->clauses()) {
      if (C->isImplicit())
        continue;
      bool Lists =
          isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
              OMPReductionClause, OMPLinearClause, OMPCopyprivateClause,
              OMPAlignedClause, OMPFlushClause>(C);
      for (const Stmt *Operand : C->children()) {
        size_t Before = Found.Variables.size();
        TraverseStmt(Operand);
        for (Use &U : llvm::drop_begin(Found.Variables, Before)) {
          U.InOpenMPClause = Lists;
          U.How = Lists ? Effect::Write : Effect::Read;
          // The name in shared(x) must stay a name, whatever x becomes.
          if (isa<OMPSharedClause>(C))
            U.Where = nullptr;
        }
      }
    }
    if (const auto *Loop = dyn_cast<OMPLoopDirective>(Pragma))
      for (const Expr *Counter : Loop->counters())
        if (const VarDecl *Index = variableOf(Counter);
            Index && !isa<OMPCapturedExprDecl>(Index))
          Found.Variables.push_back({.Where = nullptr,
                                     .Variable = Index,
                                     .How = Effect::Write,
                                     .InOpenMPClause = true});
    return !Pragma->hasAssociatedStmt() || TraverseStmt(Pragma->getRawStmt());
  }

  Use useOf(const Expr *E, const VarDecl *Variable) const {
    Use U{E, Variable, effectOn(E, Ancestors)};
    U.AsWholeArray = E->getType()->isArrayType();
    for (const Stmt *Parent : llvm::reverse(Ancestors)) {
      if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Parent))
        U.AsWholeArray &= Cast->getCastKind() != CK_ArrayToPointerDecay;
      U.Member = dyn_cast<MemberExpr>(Parent);
      if (!isa<ParenExpr, ImplicitCastExpr>(Parent))
        break;
    }
    return U;
  }

  void noteVariable(const Expr *E, const ValueDecl *Named) {
    if (const auto *Hoisted = dyn_cast<OMPCapturedExprDecl>(Named))
      TraverseStmt(Hoisted->getInit());
    else if (const auto *Variable = dyn_cast<VarDecl>(Named);
             Variable && !Variable->isImplicit())
      Found.Variables.push_back(useOf(E, Variable->getCanonicalDecl()));
  }

  void noteExpression(const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      noteVariable(E, Name->getDecl());
      if (isa<BindingDecl>(Name->getDecl()))
        Found.Bindings.push_back(Name);
    } else if (Member) {
      noteVariable(E, Member->getMemberDecl());
      if (isa<FieldDecl>(Member->getMemberDecl()))
        Found.Members.push_back(useOf(E, nullptr));
    } else if (isa<CXXThisExpr>(E) && !InLocalClass) {
      Found.This.push_back(useOf(E, nullptr));
    } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
      Found.Calls.emplace_back(E, Call->getDirectCallee());
    } else if (const auto *Make = dyn_cast<CXXConstructExpr>(E);
               Make && !Make->getConstructor()->isTrivial()) {
      Found.Calls.emplace_back(E, Make->getConstructor());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
      Found.Lambdas.insert(Lambda->getLambdaClass());
    } else if (const auto *Function = dyn_cast<PredefinedExpr>(E)) {
      Found.FunctionNames.push_back(Function);
    }
    if (isa<ArraySubscriptExpr>(E) || (Member && Member->isArrow()) ||
        (Unary && Unary->getOpcode() == UO_Deref)) {
      Found.ReadsMemory = true;
      Found.WritesMemory |= effectOn(E, Ancestors) == Effect::Write;
    }
  }

  const Program &P;
  Uses &Found;
  std::vector<const Stmt *> Ancestors;
  bool InLocalClass = false;
};

struct JumpFinder {
  const Program &P;
  llvm::DenseSet<const LabelDecl *> Labels{};
  std::vector<const GotoStmt *> Gotos = {};

  const Stmt *find(const Stmt *S, bool BreakStays, bool ContinueStays) {
    if (!S || isa<LambdaExpr>(S))
      return nullptr;
    if (isa<ReturnStmt, CoreturnStmt>(S) ||
        (isa<BreakStmt>(S) && !BreakStays) ||
        (isa<ContinueStmt>(S) && !ContinueStays))
      return S;
    if (const auto *Label = dyn_cast<LabelStmt>(S))
      Labels.insert(Label->getDecl());
    if (const auto *Goto = dyn_cast<GotoStmt>(S))
      Gotos.push_back(Goto);
    bool IsLoop = isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
    BreakStays |= IsLoop || (isa<SwitchStmt>(S) && !P.Markers.contains(S));
    for (const Stmt *Child : S->children())
      if (const Stmt *Jump = find(Child, BreakStays, ContinueStays || IsLoop))
        return Jump;
    return nullptr;
  }

  const Stmt *findFrom(const Stmt *S, bool ContinueStays) {
    if (!mayHoldJump(P, S))
      return nullptr;
    if (const Stmt *Jump = find(S, false, ContinueStays))
      return Jump;
    for (const GotoStmt *Goto : Gotos)
      if (!Labels.contains(Goto->getLabel()))
        return Goto;
    return nullptr;
  }
};

} // namespace

bool Uses::hasOpaqueCall() const {
  return llvm::any_of(Calls, [](const auto &Call) {
    const FunctionDecl *Callee = Call.second;
    if (!Callee)
      return true;
    const Builtin::Context &Builtins = Callee->getASTContext().BuiltinInfo;
    if (unsigned Id = Callee->getBuiltinID())
      return !Builtins.isConst(Id) &&
             !Builtins.isConstWithoutErrnoAndExceptions(Id) &&
             !Builtins.isConstWithoutExceptions(Id);
    return !(Callee->isInStdNamespace() && Callee->isConstexpr() &&
             Callee->getReturnType().getNonReferenceType()->isArithmeticType());
  });
}

void Uses::add(const Uses &More) {
  llvm::append_range(Variables, More.Variables);
  llvm::append_range(Members, More.Members);
  llvm::append_range(This, More.This);
  Declared.insert_range(More.Declared);
  Lambdas.insert_range(More.Lambdas);
  llvm::append_range(Calls, More.Calls);
  llvm::append_range(Bindings, More.Bindings);
  llvm::append_range(FunctionNames, More.FunctionNames);
  llvm::append_range(Constructs, More.Constructs);
  HasLoop |= More.HasLoop;
  ReadsMemory |= More.ReadsMemory;
  WritesMemory |= More.WritesMemory;
}

const Uses &collectUses(const Program &P, const Stmt *Code) {
  return P.remember(Code, [&] {
    Uses Found;
    Collector(P, Found).TraverseStmt(Code);
    return Found;
  });
}

Uses collectUses(const Program &P, ArrayRef<const Stmt *> Code) {
  Uses Found;
  for (const Stmt *S : Code)
    if (S)
      Found.add(collectUses(P, S));
  return Found;
}

std::vector<const NamedDecl *> localDeclarations(const Program &P,
                                                 const Stmt *S,
                                                 const FunctionDecl *Function) {
  const Stmt *Parent = P.parent(S, Function);
  if (!Parent)
    return {};
  std::vector<const NamedDecl *> Found = localDeclarations(P, Parent, Function);
  for (const Stmt *Sibling : Parent->children()) {
    if (Sibling == S)
      break;
    if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Sibling))
      for (const Decl *D : Declarations->decls())
        if (const auto *Named = dyn_cast<NamedDecl>(D))
          Found.push_back(Named);
  }
  return Found;
}

const VarDecl *findVariable(const Program &P, StringRef Name,
                            const Construct &Where) {
  std::vector<const NamedDecl *> Visible;
  const DeclContext *Scope = Where.Function->getEnclosingNamespaceContext();
  for (; Scope && Visible.empty(); Scope = Scope->getParent())
    if (Scope->isFileContext())
      llvm::append_range(Visible, Scope->lookup(&P.Context.Idents.get(Name)));
  llvm::append_range(Visible, Where.Function->parameters());
  llvm::append_range(Visible,
                     localDeclarations(P, Where.Marker, Where.Function));
  for (const NamedDecl *D : llvm::reverse(Visible))
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->getIdentifier() && Variable->getName() == Name)
      return Variable->getCanonicalDecl();
  return nullptr;
}

const Stmt *findJumpOut(const Program &P, const Stmt *S) {
  return JumpFinder{P}.findFrom(S, /*ContinueStays=*/false);
}

const Stmt *findJumpOutOfLoop(const Program &P, const Stmt *Body) {
  return JumpFinder{P}.findFrom(Body, /*ContinueStays=*/true);
}

} // namespace offloadcc
