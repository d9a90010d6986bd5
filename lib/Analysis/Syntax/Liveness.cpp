// Clang's control-flow graph gives the order of a function's expressions. It
// knows nothing of private copies, and leaves out types, lambdas and some
// OpenMP clauses. So an assignment inside a construct counts only until the
// construct ends, and a variable with a use that the graph lacks is always
// live.
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Has a node for each statement and expression. They are numbered parents
/// first, so that those of one statement are a range.
class FlowGraph {
public:
  FlowGraph(const Program &P, const FunctionDecl *Function);

  bool isLiveAfter(const VarDecl *Variable, const Stmt *S);

private:
  struct Node {
    const Stmt *At;
    /// One past its last descendant.
    unsigned End = 0;
    bool InGraph = false, OnDevice = false;
    SmallVector<unsigned, 1> Next = {}, Previous = {};
  };
  struct Events {
    SmallVector<unsigned> Reads, Kills;
    bool IsAlwaysLive = false;
    /// Where the variable is live on entry. Empty until it is asked for.
    llvm::BitVector Live;
  };

  void number(const Stmt *S, bool OnDevice);
  void link(unsigned From, unsigned To) {
    Nodes[From].Next.push_back(To);
    Nodes[To].Previous.push_back(From);
  }
  void addBlocks(const CFG &Graph);
  void addHiddenEdges(unsigned Id);
  void addEvents(const Uses &Whole);
  /// The nodes outside statement \p Id that it leads to.
  SmallVector<unsigned> exitsOf(unsigned Id) const;
  void propagate(Events &Variable) const;

  const Program &P;
  std::vector<Node> Nodes;
  llvm::DenseMap<const Stmt *, unsigned> Ids;
  llvm::DenseMap<const VarDecl *, Events> Variables;
  bool IsBuilt = false;
};

FlowGraph::FlowGraph(const Program &P, const FunctionDecl *Function) : P(P) {
  CFG::BuildOptions Options;
  Options.PruneTriviallyFalseEdges = false;
  Options.setAllAlwaysAdd();
  std::unique_ptr<CFG> Graph =
      CFG::buildCFG(Function, Function->getBody(), &P.Context, Options);
  if (!Graph)
    return;
  number(Function->getBody(), /*OnDevice=*/false);
  // The graph has a statement of its own for each declarator.
  for (auto [Single, Written] : Graph->synthetic_stmts())
    if (auto Known = Ids.find(Written); Known != Ids.end())
      Ids.try_emplace(Single, unsigned(Known->second));
  addBlocks(*Graph);
  for (auto [Single, Written] : Graph->synthetic_stmts())
    Ids.erase(Single);
  for (unsigned Id = 0; Id < Nodes.size(); ++Id)
    addHiddenEdges(Id);
  addEvents(collectUses(P, Function->getBody()));
  IsBuilt = true;
}

void FlowGraph::number(const Stmt *S, bool OnDevice) {
  unsigned Id = Nodes.size();
  if (!S || !Ids.try_emplace(S, Id).second)
    return;
  Nodes.push_back({.At = S, .OnDevice = OnDevice});
  if (const auto *OpenMP = dyn_cast<OMPExecutableDirective>(S)) {
    for (const Stmt *Operand :
         OMPExecutableDirective::used_clauses_children(OpenMP->clauses()))
      number(Operand, OnDevice);
    if (OpenMP->hasAssociatedStmt())
      number(OpenMP->getRawStmt(), OnDevice);
  } else if (!isa<LambdaExpr>(S)) {
    const Construct *C = isa<SwitchStmt>(S) ? P.constructAt(S) : nullptr;
    OnDevice |= C && C->isCompute();
    forEachChild(S, [&](const Stmt *Child) { number(Child, OnDevice); });
  }
  Nodes[Id].End = Nodes.size();
}

void FlowGraph::addBlocks(const CFG &Graph) {
  std::vector<SmallVector<unsigned>> Contents(Graph.getNumBlockIDs());
  for (const CFGBlock *Block : Graph) {
    SmallVector<unsigned> &Order = Contents[Block->getBlockID()];
    auto Add = [&](const Stmt *S) {
      auto Known = Ids.find(S);
      if (Known == Ids.end())
        return;
      if (!Order.empty())
        link(Order.back(), Known->second);
      Order.push_back(Known->second);
      Nodes[Known->second].InGraph = true;
    };
    Add(Block->getLabel());
    for (const CFGElement &Element : *Block)
      if (std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>())
        Add(Statement->getStmt());
    Add(Block->getTerminatorStmt());
  }
  for (const CFGBlock *Block : Graph) {
    if (Contents[Block->getBlockID()].empty())
      continue;
    // Empty blocks are passed through.
    llvm::SmallSetVector<const CFGBlock *, 4> Reached;
    auto Follow = [&](const CFGBlock *From) {
      for (const CFGBlock::AdjacentBlock &Next : From->succs())
        if (const CFGBlock *To = Next.isReachable()
                                     ? Next.getReachableBlock()
                                     : Next.getPossiblyUnreachableBlock())
          Reached.insert(To);
    };
    Follow(Block);
    for (size_t At = 0; At < Reached.size(); ++At)
      if (ArrayRef<unsigned> Order = Contents[Reached[At]->getBlockID()];
          Order.empty())
        Follow(Reached[At]);
      else
        link(Contents[Block->getBlockID()].back(), Order.front());
  }
}

SmallVector<unsigned> FlowGraph::exitsOf(unsigned Id) const {
  SmallVector<unsigned> Exits;
  for (unsigned Inside = Id; Inside < Nodes[Id].End; ++Inside)
    for (unsigned Next : Nodes[Inside].Next)
      if ((Next < Id || Next >= Nodes[Id].End) &&
          !llvm::is_contained(Exits, Next))
        Exits.push_back(Next);
  return Exits;
}

void FlowGraph::addHiddenEdges(unsigned Id) {
  const Stmt *S = Nodes[Id].At;
  unsigned End = Nodes[Id].End;
  if (const Construct *C = isa<SwitchStmt>(S) ? P.constructAt(S) : nullptr;
      C && (C->isCompute() || C->HasLoop)) {
    for (unsigned Exit : exitsOf(Id))
      link(Id, Exit);
  } else if (isa<OMPExecutableDirective>(S)) {
    // A thread may skip the statement, or run it while another is past it.
    SmallVector<std::pair<unsigned, unsigned>> Entries;
    for (unsigned Inside = Id + 1; Inside < End; ++Inside)
      for (unsigned Before : Nodes[Inside].Previous)
        if (Before < Id || Before >= End)
          Entries.emplace_back(Before, Inside);
    for (auto [Before, First] : Entries) {
      link(Before, Id);
      link(Id, First);
    }
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    // Anything may throw. The statement's own node leads to the handlers.
    for (unsigned Inside = Id + 1;
         Inside < Nodes[Ids.lookup(Try->getTryBlock())].End; ++Inside)
      if (Nodes[Inside].InGraph) {
        link(Inside, Id);
        for (unsigned Before : llvm::to_vector(Nodes[Inside].Previous))
          if (Before < Id || Before >= End)
            link(Before, Id);
      }
  }
}

void FlowGraph::addEvents(const Uses &Whole) {
  // Names that take no value. If the device reads a number that a clause
  // lists, a region's own text shows it.
  llvm::DenseSet<const Expr *> Unread;
  for (const Construct *C : Whole.Constructs)
    for (auto [By, Ref] : C->items())
      if (!C->isLEO() && Ref.Dimensions.empty() &&
          (By.Kind == ClauseKind::Private ||
           Ref.Base.Value->getType()->isArithmeticType()))
        Unread.insert(Ref.Base.Value->IgnoreParens());

  for (auto [Id, Each] : llvm::enumerate(Nodes)) {
    if (!Each.InGraph)
      continue;
    const auto *Store = dyn_cast<BinaryOperator>(Each.At);
    if (const auto *Name = dyn_cast<DeclRefExpr>(Each.At)) {
      if (!Unread.contains(Name))
        Variables[variableOf(Name)].Reads.push_back(Id);
    } else if (Store && Store->getOpcode() == BO_Assign) {
      // The host's assignment leaves the device's copy as it was.
      const VarDecl *Target = variableOf(Store->getLHS());
      Unread.insert(Store->getLHS()->IgnoreParens());
      if (Each.OnDevice || !P.Mapped.contains(Target))
        Variables[Target].Kills.push_back(Id);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(Each.At)) {
      for (const Decl *D : Declaration->decls())
        Variables[dyn_cast<VarDecl>(D)].Kills.push_back(Id);
    }
  }
  for (const Use &U : Whole.Variables)
    if (auto Known = Ids.find(U.Where);
        U.How != Effect::Unevaluated && !U.IsOnlyListed &&
        (Known == Ids.end() || !Nodes[Known->second].InGraph))
      Variables[U.Variable].IsAlwaysLive = true;
}

void FlowGraph::propagate(Events &Variable) const {
  Variable.Live.resize(Nodes.size());
  SmallVector<unsigned> Pending = Variable.Reads;
  while (!Pending.empty()) {
    unsigned Id = Pending.pop_back_val();
    if (Variable.Live[Id] || llvm::binary_search(Variable.Kills, Id))
      continue;
    Variable.Live.set(Id);
    llvm::append_range(Pending, Nodes[Id].Previous);
  }
}

bool FlowGraph::isLiveAfter(const VarDecl *Variable, const Stmt *S) {
  auto Known = Ids.find(S);
  Events &Found = Variables[Variable];
  if (!IsBuilt || Known == Ids.end() || Found.IsAlwaysLive)
    return true;
  unsigned Id = Known->second;
  if (llvm::none_of(ArrayRef(Nodes).slice(Id, Nodes[Id].End - Id),
                    std::mem_fn(&Node::InGraph)))
    return true;
  if (Found.Live.empty())
    propagate(Found);
  return llvm::any_of(exitsOf(Id),
                      [&](unsigned Exit) { return Found.Live[Exit]; });
}

FlowGraph buildFlowGraph(const Program &P, const FunctionDecl *Function) {
  return {P, Function};
}

} // namespace

bool isLiveAfter(const Program &P, const VarDecl *Variable, const Stmt *S,
                 const FunctionDecl *Function) {
  return !Variable->getType()->isScalarType() ||
         Variable->getType().isVolatileQualified() ||
         mayBeAliased(P, Variable, Function) ||
         P.remember<buildFlowGraph>(Function).isLiveAfter(Variable, S);
}

} // namespace offloadcc
