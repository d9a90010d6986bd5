#include "offloadcc/Analysis/Syntax/Uses.h"
#include "UseContext.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr unsigned DeepestCall = 24;

/// Whether \p S does nothing beyond what the collector notes of it.
bool isUnderstood(const Stmt *S) {
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    return Cast->getCastKind() != CK_Dynamic;
  return isa<DeclRefExpr, BinaryOperator, UnaryOperator, ArraySubscriptExpr,
             ParenExpr, MemberExpr, CallExpr, AbstractConditionalOperator,
             IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
             ImaginaryLiteral, PredefinedExpr, UnaryExprOrTypeTraitExpr,
             OffsetOfExpr, InitListExpr, CompoundLiteralExpr, NoInitExpr,
             DesignatedInitUpdateExpr, ImplicitValueInitExpr, FullExpr,
             StmtExpr, ChooseExpr, GenericSelectionExpr, GNUNullExpr,
             OpaqueValueExpr, ArrayInitLoopExpr, ArrayInitIndexExpr,
             ExtVectorElementExpr, ShuffleVectorExpr, ConvertVectorExpr,
             SourceLocExpr>(S) ||
         isa<CXXThisExpr, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
             CXXConstructExpr, CXXScalarValueInitExpr, CXXDefaultArgExpr,
             CXXDefaultInitExpr, CXXParenListInitExpr, LambdaExpr,
             MaterializeTemporaryExpr, CXXStdInitializerListExpr,
             CXXRewrittenBinaryOperator, SubstNonTypeTemplateParmExpr,
             SizeOfPackExpr, TypeTraitExpr, CXXNoexceptExpr>(S) ||
         isa<CompoundStmt, DeclStmt, NullStmt, IfStmt, SwitchStmt, SwitchCase,
             ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, BreakStmt,
             ContinueStmt, ReturnStmt, GotoStmt, LabelStmt, AttributedStmt>(S);
}

/// Whether \p Target is a variable, or a member of one, and no reference.
bool isPlainVariable(const Expr *Target) {
  Target = Target->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(Target))
    return !Member->isArrow() &&
           !Member->getMemberDecl()->getType()->isReferenceType() &&
           isPlainVariable(Member->getBase()->IgnoreImpCasts());
  const VarDecl *Variable = variableOf(Target);
  return Variable && !Variable->getType()->isReferenceType();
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
    if (isa<CompoundStmt>(S) && !Ancestors.empty() && !InLocalClass &&
        !isa_and_nonnull<StmtExpr>(Ancestors.back())) {
      const Uses &Block = collectUses(P, S);
      Found.add(Block);
      Found.LoopDepth = std::max(Found.LoopDepth, Depth + Block.LoopDepth);
      return true;
    }
    if (const auto *OpenMP = dyn_cast<OMPExecutableDirective>(S))
      return traverseOpenMP(OpenMP);
    if (!isUnderstood(S))
      noteUnknownCode();
    if (const auto *E = dyn_cast<Expr>(S))
      noteExpression(E);
    noteHiddenParts(S);
    llvm::SaveAndRestore Nested(Depth, Depth + isLoop(S));
    Found.LoopDepth = std::max(Found.LoopDepth, Depth);
    Found.HasLoop |= isLoop(S);
    Ancestors.push_back(S);
    if (const auto *List = dyn_cast<InitListExpr>(S)) {
      // Only the semantic form shows which initialisers are mere reads.
      if (List->getSemanticForm())
        List = List->getSemanticForm();
      for (const Expr *Initializer : List->inits())
        TraverseStmt(Initializer);
      noteHidden(List->getArrayFiller());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      traverseLambda(Lambda);
    } else if (holdsOnlyChildren(S)) {
      forEachChild(S, [&](const Stmt *Child) { TraverseStmt(Child); });
    } else {
      ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
    }
    Ancestors.pop_back();
    return true;
  }

  void traverseInitialiser(const CXXCtorInitializer &Member) {
    llvm::SaveAndRestore<std::vector<const Stmt *>> Bound(Ancestors, {nullptr});
    TraverseStmt(Member.getInit());
  }

  /// Fills in the sets of variables, from their uses.
  void finish() {
    for (const Use &U : Found.Variables) {
      bool IsScalar = objectType(U.Variable)->isScalarType();
      if (U.takesAddress())
        Found.AddressTaken.insert(U.Variable);
      if (IsScalar && U.mayWrite() && !U.IsOnlyListed)
        Found.Changed.insert(U.Variable);
      if (IsScalar && U.How == Effect::Escape)
        Found.Escaped.insert(U.Variable);
    }
  }

private:
  bool VisitValueDecl(const ValueDecl *D) override {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && Variable->hasExternalStorage())
      return true;
    Found.Declared.insert(D->getCanonicalDecl());
    if (const auto *Decomposed = dyn_cast<DecompositionDecl>(D))
      for (const BindingDecl *Part : Decomposed->bindings()) {
        Found.Declared.insert(Part);
        if (const VarDecl *Holder = Part->getHoldingVar())
          noteHidden(Holder->getInit());
      }
    if (!Variable || isa<ParmVarDecl>(Variable))
      return true;
    if (Variable->hasLocalStorage())
      Found.Locals.insert(Variable);
    if (runsCodeOfItsOwn(*Variable))
      noteUnknownCode();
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
      if (Inner->Kind == DirectiveKind::Atomic)
        TraverseStmt(Inner->argument(ClauseKind::If));
      for (auto [By, Ref] : Inner->items())
        if (By.Kind == ClauseKind::Private || By.Kind == ClauseKind::Reduction)
          for (const Dimension &Dim : Ref.Dimensions) {
            TraverseStmt(Dim.Start.Value);
            TraverseStmt(Dim.Length.Value);
          }
    }
    return TraverseStmt(markedStatement(Marker));
  }

  /// The body runs later, and perhaps elsewhere, so the closure holds either a
  /// copy of each variable that it captures or the address.
  void traverseLambda(const LambdaExpr *Lambda) {
    size_t Variables = Found.Variables.size(), This = Found.This.size();
    ConstDynamicRecursiveASTVisitor::TraverseStmt(Lambda);
    Found.Lambdas.insert(Lambda->getLambdaClass());
    for (auto [Capture, Initial] :
         llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
      if (!Capture.capturesVariable() || Lambda->isInitCapture(&Capture))
        continue;
      if (Capture.isImplicit())
        noteHidden(Initial);
      for (Use &U : llvm::drop_begin(Found.Variables, Variables)) {
        if (U.Variable != Capture.getCapturedVar()->getCanonicalDecl())
          continue;
        U.OnTarget = Effect::Escape;
        if (Capture.getCaptureKind() == LCK_ByCopy)
          U.How = Effect::Read;
        else
          U.How = U.mayWrite() && U.Where != Initial ? Effect::Escape
                                                     : Effect::Lend;
      }
    }
    for (Use &U : llvm::drop_begin(Found.This, This)) {
      U.OnTarget = Effect::Escape;
      U.IsReturned = false;
    }
    for (Use &U : llvm::drop_begin(Found.Variables, Variables))
      U.IsReturned = false;
  }

  void traverseClause(const OMPClause *C) {
    bool Reads = isa<OMPFirstprivateClause, OMPAlignedClause>(C);
    bool Writes =
        isa<OMPPrivateClause, OMPLastprivateClause, OMPReductionClause,
            OMPLinearClause, OMPCopyprivateClause, OMPFlushClause>(C);
    llvm::SaveAndRestore<std::vector<const Stmt *>> Apart(Ancestors, {});
    for (const Stmt *Operand : C->children()) {
      size_t Before = Found.Variables.size();
      // The clause decides what becomes of an object that it lists.
      const auto *E = dyn_cast_or_null<Expr>(Operand);
      const VarDecl *Listed =
          E && E->isGLValue() ? variableOf(rootOf(E)) : nullptr;
      TraverseStmt(Operand);
      for (Use &U : llvm::drop_begin(Found.Variables, Before)) {
        U.InOpenMPClause = Reads || Writes;
        U.IsOnlyListed = isa<OMPPrivateClause, OMPSharedClause>(C);
        // The name in shared(x) must stay a name, whatever x becomes.
        if (isa<OMPSharedClause>(C))
          U.Where = nullptr;
        else if (Writes)
          U.How = Effect::Write;
        else if (!Reads && U.Variable == Listed)
          U.How = U.OnTarget = Effect::Escape;
      }
    }
  }

  bool traverseOpenMP(const OMPExecutableDirective *Pragma) {
    Found.HasOpenMP = true;
    for (const OMPClause *C : Pragma->clauses())
      if (!C->isImplicit())
        traverseClause(C);
    if (const auto *Loop = dyn_cast<OMPLoopDirective>(Pragma))
      for (const Expr *Counter : Loop->counters())
        if (const VarDecl *Index = variableOf(Counter);
            Index && !isa<OMPCapturedExprDecl>(Index))
          Found.Variables.push_back({.Where = nullptr,
                                     .Variable = Index,
                                     .How = Effect::Write,
                                     .InOpenMPClause = true,
                                     .IsOnlyListed = true});
    return !Pragma->hasAssociatedStmt() || TraverseStmt(Pragma->getRawStmt());
  }

  void noteUnknownCode() {
    Found.HasUnknownCode = Found.ReadsMemory = Found.WritesMemory = true;
  }

  /// Notes code that runs here though its text is elsewhere, or nowhere. Its
  /// names are not the region's to rewrite, so it may use no data by name.
  void noteHidden(const Stmt *S) {
    if (!S)
      return;
    const Uses &Inside = collectUses(P, S);
    llvm::append_range(Found.HiddenCalls, Inside.Calls);
    llvm::append_range(Found.HiddenCalls, Inside.HiddenCalls);
    Found.ReadsMemory |= Inside.ReadsMemory;
    Found.WritesMemory |= Inside.WritesMemory;
    Found.CallsOnlyArithmetic &= Inside.CallsOnlyArithmetic;
    if (Inside.HasUnknownCode ||
        llvm::any_of(Inside.Variables, [&](const Use &U) {
          return U.Variable->hasGlobalStorage() &&
                 !U.Variable->getType().isConstant(P.Context);
        }))
      noteUnknownCode();
  }

  void noteHiddenParts(const Stmt *S) {
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
      noteHidden(Argument->getExpr());
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S)) {
      noteHidden(Member->getExpr());
    } else if (const auto *Test = dyn_cast<CXXRewrittenBinaryOperator>(S)) {
      noteHidden(Test->getSemanticForm());
    } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
      for (const DeclStmt *End : {Range->getBeginStmt(), Range->getEndStmt()})
        if (End)
          noteHidden(cast<VarDecl>(End->getSingleDecl())->getInit());
      noteHidden(Range->getCond());
      noteHidden(Range->getInc());
      noteHidden(Range->getLoopVariable()->getInit());
    }
  }

  void noteVariable(const Expr *E, const ValueDecl *Named) {
    if (const auto *Hoisted = dyn_cast<OMPCapturedExprDecl>(Named))
      TraverseStmt(Hoisted->getInit());
    else if (const auto *Variable = dyn_cast<VarDecl>(Named);
             Variable && !Variable->isImplicit())
      Found.Variables.push_back(
          describeUse(P, E, Variable->getCanonicalDecl(), Ancestors));
  }

  void noteCall(const Expr *E, const FunctionDecl *Callee) {
    Found.Calls.emplace_back(E, Callee);
    if (!Found.CallsOnlyArithmetic && Found.ReadsMemory && Found.WritesMemory)
      return;
    std::optional<CallEffects> Effects = effectsOf(P, {E, Callee});
    bool Reads = !Effects || Effects->ReadsMemory,
         Writes = !Effects || Effects->Writes != CallEffects::Nothing;
    Found.ReadsMemory |= Reads;
    Found.WritesMemory |= Writes;
    Found.CallsOnlyArithmetic &= !Reads && !Writes && !Effects->HasLoop;
  }

  void noteExpression(const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      noteVariable(E, Name->getDecl());
      if (isa<BindingDecl>(Name->getDecl())) {
        Found.Bindings.push_back(Name);
        Found.ReadsMemory = true;
      }
    } else if (Member) {
      noteVariable(E, Member->getMemberDecl());
      if (isa<FieldDecl>(Member->getMemberDecl()))
        Found.Members.push_back(describeUse(P, E, nullptr, Ancestors));
    } else if (isa<CXXThisExpr>(E) && !InLocalClass) {
      Found.This.push_back(describeUse(P, E, nullptr, Ancestors));
    } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
      noteCall(E, Call->getDirectCallee());
    } else if (const auto *Make = dyn_cast<CXXConstructExpr>(E);
               Make && !Make->getConstructor()->isTrivial()) {
      noteCall(E, Make->getConstructor());
    }
    Found.ReadsMemory |=
        isa<ArraySubscriptExpr>(E) ||
        (Member && (Member->isArrow() ||
                    Member->getMemberDecl()->getType()->isReferenceType())) ||
        (Unary && Unary->getOpcode() == UO_Deref) ||
        (Binary && Binary->isPtrMemOp());
    if (const Expr *Target = assignedBy(E)) {
      Found.Stores.push_back(Target);
      Found.WritesMemory |= !isPlainVariable(Target);
      if (const VarDecl *Variable = variableOf(Target))
        Found.Changed.insert(Variable);
    }
  }

  const Program &P;
  Uses &Found;
  std::vector<const Stmt *> Ancestors;
  unsigned Depth = 0;
  bool InLocalClass = false;
};

Uses findUses(const Program &P, const Stmt *Code) {
  Uses Found;
  Collector Walk(P, Found);
  Walk.TraverseStmt(Code);
  Walk.finish();
  return Found;
}

Uses findUsesOfConstructor(const Program &P,
                           const CXXConstructorDecl *Constructor) {
  Uses Found = collectUses(P, Constructor->getBody());
  Collector Walk(P, Found);
  for (const CXXCtorInitializer *Member : Constructor->inits())
    Walk.traverseInitialiser(*Member);
  Walk.finish();
  return Found;
}

/// The functions whose uses are being collected.
struct OpenFunctions : llvm::SmallPtrSet<const FunctionDecl *, DeepestCall> {};

} // namespace

void Uses::add(const Uses &More) {
  llvm::append_range(Variables, More.Variables);
  llvm::append_range(Members, More.Members);
  llvm::append_range(This, More.This);
  Declared.insert_range(More.Declared);
  Locals.set_union(More.Locals);
  Changed.set_union(More.Changed);
  Escaped.set_union(More.Escaped);
  AddressTaken.set_union(More.AddressTaken);
  llvm::append_range(Stores, More.Stores);
  Lambdas.insert_range(More.Lambdas);
  llvm::append_range(Calls, More.Calls);
  llvm::append_range(HiddenCalls, More.HiddenCalls);
  llvm::append_range(Bindings, More.Bindings);
  llvm::append_range(Constructs, More.Constructs);
  LoopDepth = std::max(LoopDepth, More.LoopDepth);
  HasLoop |= More.HasLoop;
  HasOpenMP |= More.HasOpenMP;
  ReadsMemory |= More.ReadsMemory;
  WritesMemory |= More.WritesMemory;
  HasUnknownCode |= More.HasUnknownCode;
  CallsOnlyArithmetic &= More.CallsOnlyArithmetic;
}

const Uses &collectUses(const Program &P, const Stmt *Code) {
  return P.remember<findUses>(Code);
}

Uses collectUses(const Program &P, ArrayRef<const Stmt *> Code) {
  Uses Found;
  for (const Stmt *S : Code)
    if (S)
      Found.add(collectUses(P, S));
  return Found;
}

const Uses *usesOfFunction(const Program &P, const FunctionDecl *Definition) {
  OpenFunctions &Open = P.memo<OpenFunctions>();
  if (Open.size() == DeepestCall || !Open.insert(Definition).second)
    return nullptr;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
  const Uses &Found = Constructor
                          ? P.remember<findUsesOfConstructor>(Constructor)
                          : collectUses(P, Definition->getBody());
  Open.erase(Definition);
  return &Found;
}

bool mayBeAliased(const Program &P, const VarDecl *Variable,
                  const FunctionDecl *Function) {
  if (!Variable->hasLocalStorage() || Variable->getType()->isReferenceType() ||
      Variable->getParentFunctionOrMethod() != Function ||
      Variable->hasAttr<CleanupAttr>() || Variable->hasAttr<BlocksAttr>())
    return true;
  const Uses *Whole = usesOfFunction(P, Function);
  return !Whole || Whole->takesAddress(Variable);
}

} // namespace offloadcc
