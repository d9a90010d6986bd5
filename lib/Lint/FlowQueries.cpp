#include "FlowQueries.h"

using namespace clang;

namespace offloadcc::rules {

const Clause *queueOf(const Construct &C) {
  return C.find(C.isLEO() ? ClauseKind::Signal : ClauseKind::Async);
}

bool isConditional(const Construct &C) {
  return C.has(ClauseKind::If) || C.has(ClauseKind::Self) ||
         C.has(ClauseKind::Optional) || C.has(ClauseKind::Status);
}

bool startsAtZero(const Program &P, const Listing &Item) {
  return llvm::all_of(Item.Ref->Dimensions, [&](const Dimension &Dim) {
    return !Dim.Stride && (!Dim.Start || constantOf(P, Dim.Start.Value) == 0);
  });
}

bool isListedBy(const Construct &Region, ClauseKind Kind,
                const VarDecl *Variable) {
  return variablesIn(Region, Kind).contains(Variable) ||
         llvm::any_of(Region.Children, [&](const Construct *Inner) {
           return isListedBy(*Inner, Kind, Variable);
         });
}

static VariableSet findLoopIndices(const Program &P, const Stmt *Code) {
  VariableSet Found;
  forEachStatement(P, Code, [&](const Stmt *S) {
    if (const auto *For = dyn_cast<ForStmt>(S); For && For->getInc())
      addMentions(For->getInc(), Found);
  });
  return Found;
}

bool isLoopIndex(const Program &P, const Construct &Region,
                 const VarDecl *Variable) {
  return P.remember<findLoopIndices>(Region.Body).contains(Variable);
}

const CallExpr *soleCall(const Stmt *S) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(*Declaration->decl_begin());
    return Declaration->isSingleDecl() && Variable && Variable->getInit() &&
                   Variable->getType()->isArithmeticType()
               ? soleCall(Variable->getInit())
               : nullptr;
  }
  const auto *E = dyn_cast<Expr>(S);
  E = E ? E->IgnoreParenCasts() : nullptr;
  if (const auto *Store = dyn_cast_or_null<BinaryOperator>(E);
      Store && Store->isAssignmentOp() && Store->getType()->isArithmeticType())
    E = Store->getRHS()->IgnoreParenCasts();
  return dyn_cast_or_null<CallExpr>(E);
}

const Expr *blockReadBy(const Stmt *S) {
  const CallExpr *Call = soleCall(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->isExternC() || Call->getNumArgs() < 3)
    return nullptr;
  std::string Name = Callee->getNameAsString();
  if (llvm::is_contained({"fwrite", "memcmp", "MPI_Send", "MPI_Isend"}, Name))
    return Call->getArg(0);
  return Name == "memcpy" ? Call->getArg(1) : nullptr;
}

bool isAsynchronous(const Program &P, const Construct &C) {
  constexpr int64_t AccAsyncSync = -2;
  return queueOf(C) &&
         constantOf(P, C.argument(ClauseKind::Async)) != AccAsyncSync;
}

bool areDistinct(const Program &P, const Expr *A, const Expr *B) {
  if (!A || !B)
    return false;
  if (auto First = constantOf(P, A), Second = constantOf(P, B); First && Second)
    return *First >= 0 && *Second >= 0 && First != Second;
  auto Addressed = [](const Expr *E) {
    const auto *Unary = dyn_cast<UnaryOperator>(E->IgnoreParenCasts());
    return Unary && Unary->getOpcode() == UO_AddrOf
               ? variableOf(Unary->getSubExpr())
               : nullptr;
  };
  return Addressed(A) && Addressed(B) && Addressed(A) != Addressed(B);
}

bool comesFirstInEachRun(const Symbols &Table, const Access &One) {
  return !One.Conditional &&
         llvm::all_of(One.facts(), [&](const Polynomial &Fact) {
           return llvm::count_if(Fact.symbols(), [&](SymbolId Id) {
                    return Table.varies(Id);
                  }) <= 1;
         });
}

bool isOnlyAccumulated(const Program &P, const AccessList &Found,
                       const Origin *From, const FunctionDecl *Function) {
  bool HasUpdate = false;
  const Access *Read = nullptr;
  for (const Access &One : Found.All) {
    if (One.Where.From != From)
      continue;
    if (!One.Writes) {
      Read = &One;
      continue;
    }
    // The second form is `h[k] = h[k] + 1`.
    if (!Read ||
        (Read->Lvalue != One.Lvalue &&
         !(Read->When == One.When &&
           isSameExpression(Read->Lvalue, One.Lvalue) &&
           llvm::is_contained(statementsIn(P, P.parent(One.Lvalue, Function)),
                              Read->Lvalue))))
      return false;
    HasUpdate = true;
  }
  return HasUpdate;
}

std::optional<int64_t> startOf(const Symbols &Table, Polynomial Index) {
  while (std::optional<SymbolId> Id = Table.innermost(Index)) {
    if (!Table[*Id].Step)
      return std::nullopt;
    Index = Index.substitute(*Id, *Table[*Id].Least);
  }
  return Index.constant();
}

bool overlap(const Symbols &Device, const Access &Write, const Symbols &Host,
             const Access &Read) {
  for (auto [Written, Wanted] :
       llvm::zip(Write.Where.Selectors, Read.Where.Selectors)) {
    if (Written.Kind != Wanted.Kind || Written.Field != Wanted.Field)
      return false;
    std::optional<int64_t> First = startOf(Device, Written.Index);
    if (Host.varies(Wanted.Index) ? !startOf(Host, Wanted.Index)
        : !Device.varies(Written.Index)
            ? !First || First != Wanted.Index.constant()
            : !First || *First > Wanted.Index.constant().value_or(0))
      return false;
  }
  return Write.Where.Selectors.size() >= Read.Where.Selectors.size();
}

} // namespace offloadcc::rules
