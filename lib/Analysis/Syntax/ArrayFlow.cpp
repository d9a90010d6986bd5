// A graph has a node for each variable, each member and each function's result,
// and an edge to each node from which it may get its value. An array, its
// elements and its address share one node.
#include "offloadcc/Analysis/Syntax/ArrayFlow.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Analysis/Syntax/DataRoutines.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace offloadcc {
namespace {

using Node = const Decl *;
using Nodes = llvm::SmallSetVector<Node, 4>;

/// False for numbers, and for arrays of them and pointers to them.
bool mayLeadToPointers(QualType Type) {
  Type = Type.getNonReferenceType();
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  return !Type->getBaseElementTypeUnsafe()->isArithmeticType();
}

/// Adds the nodes that the value of \p S may come from.
void addNodes(const Program &P, const Stmt *S, Nodes &Found) {
  for (const Stmt *Part : statementsIn(P, S)) {
    const ValueDecl *Named = nullptr;
    if (const auto *Name = dyn_cast<DeclRefExpr>(Part))
      Named = Name->getDecl();
    else if (const auto *Member = dyn_cast<MemberExpr>(Part))
      Named = Member->getMemberDecl();
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
    if (Function ? !P.Context.getSourceManager().isInSystemHeader(
                       Function->getLocation())
                 : Named && mayLeadToPointers(Named->getType()))
      Found.insert(Named->getCanonicalDecl());
  }
}

/// The nodes of \p E itself: for `s.rows[i]`, the member and not `s`.
Nodes nodesOf(const Program &P, const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return nodesOf(P, Element->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return nodesOf(P, Unary->getSubExpr());
  Nodes Found;
  const auto *Member = dyn_cast<MemberExpr>(E);
  if (Member && !Member->getType()->isRecordType())
    Found.insert(Member->getMemberDecl()->getCanonicalDecl());
  else
    addNodes(P, E, Found);
  return Found;
}

/// Where the value of a node may come from.
struct Sources {
  llvm::DenseSet<Node> All;
  /// Without the locals of functions that return an array: each call has its
  /// own.
  llvm::DenseSet<Node> Shared;
  /// Another file may supply the array, or may know it.
  bool ComesFromOutside = false, IsKnownOutside = false;
};

class FlowGraph final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit FlowGraph(const Program &P) : P(P) {
    ShouldVisitTemplateInstantiations = true;
    for (const Construct &C : P.Constructs) {
      DeviceValues.insert_range(variablesIn(C, ClauseKind::DevicePtr));
      if (C.Kind == DirectiveKind::HostData)
        for (const Use &U : collectUses(P, C.Body).Variables)
          if (variablesIn(C, ClauseKind::UseDevice).contains(U.Variable))
            DeviceUses.insert(U.Where);
    }
    TraverseDecl(P.Context.getTranslationUnitDecl());
  }

  const Sources &sourcesOf(Node Start);

  std::vector<ArrayName> Holders;

private:
  struct Edge {
    Node From;
    /// The value comes out of a call, as a result or through a parameter.
    bool IsReturned;
  };

  bool TraverseDecl(const Decl *D) override {
    return (D &&
            P.Context.getSourceManager().isInSystemHeader(D->getLocation())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitFunctionDecl(const FunctionDecl *Function) override;
  bool VisitVarDecl(const VarDecl *Variable) override {
    if (Variable->isFileVarDecl())
      assign(Variable, Variable->getInit());
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }

  void addStatement(const Stmt *S, const FunctionDecl *Function);
  void addCall(const FunctionDecl *Callee, const Expr *Object,
               ArrayRef<const Expr *> Arguments);
  void link(Node To, const Expr *Value, bool IsReturned = false);
  void assign(const ValueDecl *To, const Expr *Value);
  bool isDeviceAddress(const Expr *Value) const;
  bool isSuppliedFromOutside(Node Holder) const;

  const Program &P;
  llvm::DenseMap<Node, SmallVector<Edge, 2>> Edges;
  /// Functions that the file calls, and nodes that it hands to unseen code.
  llvm::DenseSet<Node> Called, Exported;
  /// The variables and functions met so far that give device addresses, and the
  /// names under `use_device`.
  llvm::DenseSet<Node> DeviceValues;
  llvm::DenseSet<const Stmt *> DeviceUses;
  std::map<Node, Sources> Known;
  bool HasMain = false;
};

bool FlowGraph::isDeviceAddress(const Expr *Value) const {
  return Value && Value->getType()->isPointerType() &&
         llvm::any_of(statementsIn(P, Value), [&](const Stmt *S) {
           const auto *Name = dyn_cast<DeclRefExpr>(S);
           return Name &&
                  (DeviceUses.contains(Name) ||
                   DeviceValues.contains(Name->getDecl()->getCanonicalDecl()) ||
                   dataRoutineOf(dyn_cast<FunctionDecl>(Name->getDecl())));
         });
}

void FlowGraph::link(Node To, const Expr *Value, bool IsReturned) {
  if (!isa<FieldDecl>(To) && isDeviceAddress(Value))
    DeviceValues.insert(To->getCanonicalDecl());
  if (Value && mayLeadToPointers(Value->IgnoreParenCasts()->getType()))
    for (Node From : nodesOf(P, Value))
      Edges[To->getCanonicalDecl()].push_back({From, IsReturned});
}

void FlowGraph::assign(const ValueDecl *To, const Expr *Value) {
  // A copy of a struct is another object.
  if (!To->getType()->isRecordType() || To->isImplicit())
    link(To, Value);
}

void FlowGraph::addCall(const FunctionDecl *Callee, const Expr *Object,
                        ArrayRef<const Expr *> Arguments) {
  if (Callee &&
      P.Context.getSourceManager().isInSystemHeader(Callee->getLocation())) {
    // As `std::swap` and `push_back` do, it may give one operand to another.
    for (const Expr *To :
         llvm::concat<const Expr *const>(ArrayRef(Object), Arguments))
      if (To && To->isGLValue() && !To->getType().isConstQualified())
        for (Node Target : nodesOf(P, To))
          for (const Expr *From : Arguments)
            link(Target, From);
    return;
  }
  const FunctionDecl *Definition = definitionOnHost(Callee);
  if (!Definition) {
    for (const Expr *Argument : Arguments)
      Exported.insert_range(nodesOf(P, Argument));
    return;
  }
  Called.insert(Definition);
  for (auto [Parameter, Argument] :
       llvm::zip(Definition->parameters(), Arguments)) {
    assign(Parameter, Argument);
    const auto *Address = dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
    const Expr *Output = Address && Address->getOpcode() == UO_AddrOf
                             ? Address->getSubExpr()
                             : Argument;
    if (Output->isGLValue() && Output->getType()->isPointerType())
      for (Node Target : nodesOf(P, Output))
        Edges[Target].push_back({Parameter, /*IsReturned=*/true});
  }
}

void FlowGraph::addStatement(const Stmt *S, const FunctionDecl *Function) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        assign(Variable, Variable->getInit());
  } else if (const auto *Store = dyn_cast<BinaryOperator>(S)) {
    if (Store->getOpcode() != BO_Assign || !Store->getType()->isPointerType())
      return;
    if (const VarDecl *Variable = variableOf(Store->getLHS()))
      return link(Variable, Store->getRHS());
    if (isDeviceAddress(Store->getRHS()))
      Holders.push_back({Store->getLHS(), Function});
    else if (mayLeadToPointers(Store->getType()))
      for (Node Target : nodesOf(P, Store->getLHS()))
        link(Target, Store->getRHS());
  } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
    if (const RecordDecl *Record = List->getType()->getAsRecordDecl())
      for (auto [Field, Value] : llvm::zip(Record->fields(), List->inits()))
        assign(Field, Value);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    link(Function, Return->getRetValue(), /*IsReturned=*/true);
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    auto [Object, Arguments] = operandsOf(*Call);
    std::optional<DataRoutine> Routine = dataRoutineOf(Call->getDirectCallee());
    if (!Routine)
      addCall(Call->getDirectCallee(), Object, Arguments);
    else if (Routine != DataRoutine::Maps && !Arguments.empty() &&
             Arguments.front()->getType()->isPointerType())
      Holders.push_back({Arguments.front(), Function});
  } else if (const auto *Make = dyn_cast<CXXConstructExpr>(S);
             Make && !Make->getConstructor()->isTrivial()) {
    addCall(Make->getConstructor(), nullptr,
            {Make->getArgs(), Make->getNumArgs()});
  }
}

bool FlowGraph::VisitFunctionDecl(const FunctionDecl *Function) {
  if (!Function->doesThisDeclarationHaveABody() ||
      Function->isDependentContext())
    return true;
  HasMain |= Function->isMain();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Initial : Constructor->inits())
      if (Initial->getAnyMember())
        assign(Initial->getAnyMember(), Initial->getInit());
  for (const Stmt *S : statementsIn(P, Function->getBody()))
    addStatement(S, Function);
  return true;
}

/// The calls in a file with `main` are taken to be all that there are.
bool FlowGraph::isSuppliedFromOutside(Node Holder) const {
  if (const auto *Function = dyn_cast<FunctionDecl>(Holder))
    return !definitionOnHost(Function);
  const auto *Function = isa<ParmVarDecl>(Holder)
                             ? dyn_cast<FunctionDecl>(Holder->getDeclContext())
                             : nullptr;
  return Function && (!Called.contains(Function) ||
                      (Function->isExternallyVisible() && !HasMain));
}

const Sources &FlowGraph::sourcesOf(Node Start) {
  auto [Entry, IsNew] = Known.try_emplace(Start);
  Sources &Found = Entry->second;
  if (!IsNew)
    return Found;
  llvm::SetVector<llvm::PointerIntPair<Node, 1, bool>> Reached;
  Reached.insert({Start, false});
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    auto [Holder, InCallee] = Reached[Next];
    const auto *Variable = dyn_cast<VarDecl>(Holder);
    bool Lasts =
        isa<FieldDecl>(Holder) || (Variable && Variable->hasGlobalStorage());
    InCallee &= !Lasts;
    Found.All.insert(Holder);
    if (!InCallee && !isa<FunctionDecl>(Holder))
      Found.Shared.insert(Holder);
    Found.ComesFromOutside |= isSuppliedFromOutside(Holder);
    Found.IsKnownOutside |=
        Exported.contains(Holder) ||
        (Lasts && (!Variable || Variable->isExternallyVisible()));
    for (const Edge &To : Edges.lookup(Holder))
      Reached.insert({To.From, InCallee || To.IsReturned});
  }
  Found.IsKnownOutside |= Found.ComesFromOutside;
  return Found;
}

FlowGraph buildFlowGraph(const Program &P, const TranslationUnitDecl *) {
  return FlowGraph(P);
}

FlowGraph &flowGraphOf(const Program &P) {
  return P.remember<buildFlowGraph>(P.Context.getTranslationUnitDecl());
}

} // namespace

bool mayLieIn(const Program &P, const ArrayName &Part, const ArrayName &Array) {
  Nodes Parts, Arrays = nodesOf(P, Array.Written);
  addNodes(P, Part.Written, Parts);
  // Any element may be the object of a member function or of a constructor.
  if (Arrays.empty() ||
      llvm::any_of(statementsIn(P, Part.Written), [&](const Stmt *S) {
        const auto *This = dyn_cast<CXXThisExpr>(S);
        const auto *Class = Array.Written->getType()
                                ->getPointeeOrArrayElementType()
                                ->getBaseElementTypeUnsafe();
        return This &&
               hasSubobject(QualType(Class, 0), [&](const Subobject &Held) {
                 return P.Context.hasSameUnqualifiedType(
                     Held.Type, This->getType()->getPointeeType());
               });
      }))
    return true;
  FlowGraph &Graph = flowGraphOf(P);
  auto MayMeet = [&](Node One, Node Other) {
    const Sources &A = Graph.sourcesOf(One), &B = Graph.sourcesOf(Other);
    return A.All.contains(Other) || B.All.contains(One) ||
           llvm::any_of(A.Shared,
                        [&](Node Each) { return B.Shared.contains(Each); }) ||
           (Part.Function != Array.Function &&
            ((A.ComesFromOutside && B.IsKnownOutside) ||
             (B.ComesFromOutside && A.IsKnownOutside)));
  };
  return llvm::any_of(Parts, [&](Node One) {
    return llvm::any_of(Arrays,
                        [&](Node Other) { return MayMeet(One, Other); });
  });
}

ArrayRef<ArrayName> holdersOfDeviceAddresses(const Program &P) {
  return flowGraphOf(P).Holders;
}

} // namespace offloadcc
