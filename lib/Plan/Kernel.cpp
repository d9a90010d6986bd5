// What the plans of both dialects have in common.
#include "Planning.h"
#include "offloadcc/Analysis/Syntax/Accumulation.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {
namespace {

bool discardsBranches(const Stmt *S) {
  const auto *If = dyn_cast_or_null<IfStmt>(S);
  return (If && If->isConstexpr()) ||
         (S && llvm::any_of(S->children(), discardsBranches));
}

/// A type that does not depend on a template's arguments is shared with the
/// template, so `decltype(n)` names the template's own `n`. This gives such
/// uses the instantiation's variable, or drops them if the kernel declares
/// that.
void instantiateUses(const Program &P, Kernel &K) {
  std::erase_if(K.Used.Variables, [&](Use &U) {
    if (!U.Variable->isLocalVarDeclOrParm() ||
        !U.Variable->getDeclContext()->isDependentContext())
      return false;
    const VarDecl *Outer = findVariable(P, U.Variable->getName(), *K.Region);
    if (!Outer || Outer->getLocation() != U.Variable->getLocation())
      return U.How == Effect::Unevaluated;
    U.Variable = Outer;
    return false;
  });
}

} // namespace

StringRef spelling(CaptureKind Kind) {
  static constexpr llvm::StringLiteral Spellings[] = {
      "BY_VALUE",    "BY_CURRENT_VALUE", "BY_OBJECT",
      "BY_READ",     "BY_POINTER",       "BY_POINTER_VARIABLE",
      "BY_FUNCTION", "BY_LOCAL",         "BY_LOCAL_POINTER",
      "BY_STATIC"};
  return Spellings[static_cast<int>(Kind)];
}

const Private *Kernel::privateFor(const Program &P, const Use &U) const {
  if (!U.Where)
    return nullptr;
  unsigned Place = P.Tokens.indexOf(U.Where->getExprLoc());
  auto Find = [&](const auto &List) -> const Private * {
    auto Found = llvm::find_if(
        List, [&](const Private &Data) { return Data.isNamedBy(U); });
    return Found == List.end() ? nullptr : &*Found;
  };
  for (const LoopPlan &Loop : llvm::reverse(Loops)) {
    if ((!Find(Loop.Privates) && !Find(Loop.Reductions)) ||
        !P.Tokens.statement(Loop.Loop).contains(Place))
      continue;
    // A nest's bounds are worked out before its private copies exist.
    bool InBound =
        llvm::any_of(
            Loop.Nest,
            [&](const CountedLoop &Counted) {
              return Place < P.Tokens.statement(Counted.For->getBody()).First &&
                     P.Tokens.statement(Counted.For).contains(Place);
            }) &&
        U.How == Effect::Read &&
        llvm::none_of(Loop.Nest, [&](const CountedLoop &Counted) {
          return Counted.Index->getCanonicalDecl() == U.Variable;
        });
    if (const Private *Data = InBound ? nullptr : Find(Loop.Privates))
      return Data;
    if (Loop.ReducesAcrossGangs && Find(Loop.Reductions) && Find(Reductions))
      return Find(Reductions);
  }
  if (!Tokens.contains(Place))
    return nullptr;
  const Private *Data = Find(Privates);
  return Data ? Data : Find(ArrayRef(Reductions).take_front(ReducedThroughout));
}

Kernel startKernel(const Program &P, const Construct &Region,
                   std::vector<const Stmt *> Statements) {
  Kernel K{&Region, std::move(Statements)};
  K.Tokens = {P.Tokens.statement(K.Statements.front()).First,
              P.Tokens.statement(K.Statements.back()).Last};
  K.Used = collectUses(P, K.Statements);
  instantiateUses(P, K);
  if (K.Statements.size() == 1 &&
      withoutBraces(K.Statements[0]) == withoutBraces(Region.Body)) {
    K.Tokens = P.Tokens.statement(Region.Body);
    K.Statements = {withoutBraces(Region.Body)};
  }
  for (const DeclRefExpr *Binding : K.Used.Bindings)
    if (!K.Used.Declared.contains(Binding->getDecl())) {
      P.Diags.error(
          Binding->getSourceRange(),
          "a region cannot use this structured binding from outside it");
      P.Diags.note(Region.Location, "copy it to a variable before this line");
    }
  if (Region.WrittenBody == Region.Body ||
      !discardsBranches(Region.WrittenBody))
    return K;

  // The text of a discarded branch stays in the kernel, and must compile.
  const Uses &Written = collectUses(P, Region.WrittenBody);
  auto IsHere = [&](const Use &U) {
    return U.Where &&
           K.Tokens.contains(P.Tokens.indexOf(U.Where->getExprLoc()));
  };
  std::vector<Use> InAnyBranch;
  for (const Use &U : Written.Variables)
    if (IsHere(U) && !Written.Declared.contains(U.Variable) &&
        !needsNoCapture(P, U))
      if (const VarDecl *Variable =
              findVariable(P, U.Variable->getName(), Region))
        InAnyBranch.push_back({nullptr, Variable, U.How});
  K.Used.Variables.insert(K.Used.Variables.begin(), InAnyBranch.begin(),
                          InAnyBranch.end());
  llvm::append_range(K.Used.This,
                     llvm::make_filter_range(Written.This, IsHere));
  return K;
}

void addUsesByName(const Program &P, Kernel &K, ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    if (const VarDecl *Variable = findVariable(P, Name, *K.Region);
        Variable && K.Used.of(Variable).empty())
      K.Used.Variables.push_back({nullptr, Variable, Effect::Write});
}

std::string nameOf(const Program &P, const ImplicitItem &Item) {
  if (Item.Member)
    return Item.Member->Text;
  return Item.Variable ? Item.Variable->getNameAsString()
                       : P.text(Item.Expression);
}

bool isLocalConstant(const Program &P, const VarDecl *Variable) {
  return P.Context.getLangOpts().CPlusPlus && Variable->isLocalVarDecl() &&
         Variable->getType()->isArithmeticType() &&
         Variable->isUsableInConstantExpressions(P.Context);
}

bool needsNoCapture(const Program &P, const Use &U) {
  const VarDecl *Variable = U.Variable;
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(U.Where);
      Name && Name->isNonOdrUse() == NOUR_Constant &&
      !Variable->getType()->isReferenceType() &&
      P.Context.getLangOpts().CPlusPlus)
    return true;
  if (!Variable->isFileVarDecl())
    return false;
  const SourceManager &Sources = P.Context.getSourceManager();
  if (Sources.isInSystemHeader(Variable->getLocation()) &&
      !P.Mapped.contains(Variable) &&
      !(U.Where && Sources.isInSystemHeader(
                       Sources.getExpansionLoc(U.Where->getExprLoc()))))
    return true;
  const VarDecl *Defined = Variable->getInitializingDeclaration();
  return Defined && Defined->hasInit() &&
         !Defined->getInit()->isValueDependent() &&
         P.Context.getBaseElementType(Variable->getType())
             ->isArithmeticType() &&
         Variable->getType().isConstant(P.Context) &&
         Defined->getInit()->isConstantInitializer(P.Context, false);
}

std::vector<const Expr *> followedMembers(const Uses &Used) {
  std::vector<const Expr *> Found;
  for (const Use &U : Used.Members) {
    if (U.How == Effect::Unevaluated || !isDataPointer(U.Where->getType()) ||
        cast<MemberExpr>(U.Where)
            ->getMemberDecl()
            ->getType()
            ->isReferenceType())
      continue;
    // A longer chain of pointers is not safe for the host to follow.
    const auto *Member = cast<MemberExpr>(U.Where);
    while (!Member->isArrow() &&
           isa<MemberExpr>(Member->getBase()->IgnoreParenImpCasts()))
      Member = cast<MemberExpr>(Member->getBase()->IgnoreParenImpCasts());
    const Expr *Root = Member->getBase()->IgnoreParenImpCasts();
    const VarDecl *Variable = variableOf(Root);
    bool Stable = Variable ? !Used.Declared.contains(Variable) &&
                                 !(Member->isArrow() && Used.mayWrite(Variable))
                           : llvm::any_of(Used.This, [&](const Use &This) {
                               return This.Where == Root;
                             });
    if (Stable && llvm::none_of(Found, [&](const Expr *Known) {
          return isSameExpression(Known, U.Where);
        }))
      Found.push_back(U.Where);
  }
  return Found;
}

std::vector<const Expr *> plannedMembers(const Program &P, const Kernel &K) {
  std::vector<const Expr *> Members = followedMembers(K.Used);
  auto IsDevicePointer = [&](DataName Data) {
    const Clause *Listed = clauseCovering(P, *K.Region, Data);
    return Listed && Listed->Kind == ClauseKind::DevicePtr;
  };
  std::erase_if(Members, [&](const Expr *Member) {
    const VarDecl *Root = variableOf(rootOf(Member));
    return IsDevicePointer(Member) || IsDevicePointer(Root) ||
           (Root && llvm::none_of(K.Captures, [&](const Capture &C) {
              return C.Variable == Root;
            }));
  });
  return Members;
}

const Stmt *withoutBraces(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block && Block->size() == 1 && !isa<DeclStmt>(Block->body_front())
             ? withoutBraces(Block->body_front())
             : S;
}

const Stmt *onlyStatement(const Program &P, const Stmt *S) {
  S = P.unwrap(S);
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block && Block->size() == 1 ? onlyStatement(P, Block->body_front())
                                     : S;
}

bool isOnlyAddedTo(const Program &P, const Kernel &K, const Reduction &Data) {
  if (!Data.Variable || !Data.type()->isArithmeticType() ||
      Data.Operator != ReductionOperator::Add)
    return false;
  llvm::DenseSet<const Expr *> InSums;
  for (const Stmt *Part : K.Statements)
    forEachStatement(P, Part, [&](const Stmt *Step) {
      std::optional<Accumulation> Sum = matchAccumulation(P, Step);
      if (Sum && Sum->Variable == Data.Variable &&
          Sum->Operator == Data.Operator)
        for (const Use &U : collectUses(P, Step).Variables)
          InSums.insert(U.Where);
    });
  return llvm::all_of(K.Used.of(Data.Variable), [&](const Use &U) {
    return InSums.contains(U.Where) && K.privateFor(P, U);
  });
}

std::optional<int64_t> constantOf(const Program &P, const Expr *E) {
  std::optional<llvm::APSInt> Value =
      E && !E->isValueDependent() && E->getType()->isIntegerType()
          ? E->getIntegerConstantExpr(P.Context)
          : std::nullopt;
  return Value ? Value->tryExtValue() : std::nullopt;
}

const OMPLoopDirective *onlyOpenMPLoop(const Program &P, const Kernel &K) {
  const Stmt *Only = onlyStatement(P, K.Statements.front());
  return isa<OMPParallelForDirective, OMPParallelForSimdDirective>(Only)
             ? cast<OMPLoopDirective>(Only)
             : nullptr;
}

std::vector<CountedLoop> nestOf(const Program &P,
                                const OMPLoopDirective &Loop) {
  std::vector<CountedLoop> Nest;
  for (const Stmt *Next = Loop.getRawStmt();
       Nest.size() < Loop.getLoopsNumber(); Next = Nest.back().For->getBody()) {
    std::optional<CountedLoop> Counted =
        matchCountedLoop(onlyStatement(P, Next));
    if (!Counted)
      return {};
    Nest.push_back(*Counted);
  }
  return Nest;
}

bool sendsValue(const Kernel &K, const VarDecl *Variable) {
  return llvm::all_of(K.Region->items(), [&](ClauseItem Item) {
    const std::optional<DataRef> &Into = Item.By.With.Into;
    return (!Into || variableOf(Into->Base.Value) != Variable) &&
           (variableOf(Item.Ref.Base.Value) != Variable ||
            (Item.By.copiesIn() && !Into));
  });
}

bool mayWriteThis(const Uses &Used) {
  return llvm::any_of(Used.This, std::mem_fn(&Use::mayWriteTarget));
}

} // namespace offloadcc
