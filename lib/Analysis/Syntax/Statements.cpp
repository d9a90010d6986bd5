#include "offloadcc/Analysis/Syntax/Statements.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {

namespace {

/// Trees laid out in order, as walking a list is several times as quick.
class Layouts {
public:
  struct Layout {
    llvm::ArrayRef<const Stmt *> Parts;
    bool HasJump = false;
  };

  Layout of(const Program &P, const Stmt *Root) {
    if (auto Found = Known.find(Root); Found != Known.end())
      return Found->second;
    append(P, Root, /*IsRoot=*/true);
    llvm::ArrayRef<const Stmt *> All = llvm::ArrayRef(Order).copy(Storage);
    for (const Span &Each : Spans)
      Known[Each.Root] = {All.slice(Each.Start, Each.Size), Each.HasJump};
    Order.clear();
    Spans.clear();
    return Known.lookup(Root);
  }

private:
  struct Span {
    const Stmt *Root;
    size_t Start, Size;
    bool HasJump;
  };

  void append(const Program &P, const Stmt *S, bool IsRoot = false) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    size_t Start = Order.size(), JumpsBefore = Jumps;
    Order.push_back(S);
    Jumps +=
        isa<BreakStmt, ContinueStmt, ReturnStmt, CoreturnStmt, GotoStmt,
            IndirectGotoStmt, LabelStmt, SwitchCase, AsmStmt, CXXThrowExpr>(S);
    if (isa<SwitchStmt>(S) && P.Markers.contains(S))
      append(P, markedStatement(S));
    else if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      append(P, Captured->getCapturedStmt());
    else
      forEachChild(S, [&](const Stmt *Child) { append(P, Child); });
    if (IsRoot || !isa<Expr>(S) || assignedBy(S))
      Spans.push_back({S, Start, Order.size() - Start, Jumps != JumpsBefore});
  }

  llvm::DenseMap<const Stmt *, Layout> Known;
  llvm::BumpPtrAllocator Storage;
  /// Of the tree that is being laid out.
  std::vector<const Stmt *> Order;
  std::vector<Span> Spans;
  size_t Jumps = 0;
};

} // namespace

llvm::ArrayRef<const Stmt *> statementsIn(const Program &P, const Stmt *S) {
  return P.memo<Layouts>().of(P, S).Parts;
}

bool mayHoldJump(const Program &P, const Stmt *S) {
  return P.memo<Layouts>().of(P, S).HasJump;
}

void addMentions(const Stmt *S, VariableSet &Found) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(S); Use && variableOf(Use))
    Found.insert(variableOf(Use));
  forEachChild(S, [&](const Stmt *Child) { addMentions(Child, Found); });
}

bool mentionsVariable(const Stmt *S, const VarDecl *Variable) {
  if (const auto *Use = dyn_cast_or_null<DeclRefExpr>(S))
    return variableOf(Use) == Variable;
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return mentionsVariable(Child, Variable);
         });
}

const Construct *loopDirectiveOf(const Program &P, const Stmt *Loop,
                                 const FunctionDecl *Function) {
  for (const Stmt *Outer = P.parent(Loop, Function);
       isa_and_nonnull<DefaultStmt, AttributedStmt, SwitchStmt>(Outer);
       Outer = P.parent(Outer, Function))
    if (const Construct *C = P.constructAt(Outer); C && C->HasLoop)
      return C;
  return nullptr;
}

VariableSet variablesIn(const Directive &Clauses, ClauseKind Kind) {
  VariableSet Result;
  for (const Clause &C : Clauses.all(Kind))
    for (const DataRef &Ref : C.Refs)
      if (const VarDecl *Variable = variableOf(Ref.Base.Value))
        Result.insert(Variable);
  return Result;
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

} // namespace offloadcc
