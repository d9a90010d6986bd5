#include "Inspector.h"
#include "OpenACC.h"
#include "Origins.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

constexpr llvm::StringLiteral Widen =
    R"(static inline void device_widen(long *first, long *end, long index) {
  *first = index < *first ? index : *first;
  *end = index < *end ? *end : index + 1;
})";

/// Copies the statements that decide which elements of one pointer are used.
class Slicer {
public:
  /// \p Call is the start of the statement that notes a subscript.
  Slicer(const Rewrite &Out, const Construct &Region, const Expr *Pointer,
         std::string Call)
      : Out(Out), P(Out.P), Region(Region), Whole(collectUses(P, Region.Body)),
        Pointer(Pointer), Call(std::move(Call)) {}

  Lines slice(const Stmt *S) {
    S = S ? P.unwrap(S) : nullptr;
    if (!S || !matters(S))
      return {};
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return sliceBlock(*Block);
    if (isa<ContinueStmt>(S))
      return {std::string("continue;")};
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && !If->hasInitStorage() && !If->hasVarStorage() && If->getCond())
      return branch(If->getCond(), If->getThen(), If->getElse());
    if (std::optional<CountedLoop> Loop = matchCountedLoop(S))
      return sliceLoop(*Loop);
    if (isa<Expr, DeclStmt>(S))
      return sliceExpression(S);
    Failed = true;
    return {};
  }

  bool Failed = false;
  /// The variables that the copy reads and does not declare.
  VariableSet Inputs;

private:
  bool mentionsPointer(const Stmt *S) const {
    const Uses &Used = collectUses(P, S);
    return llvm::any_of(llvm::concat<const Use>(Used.Variables, Used.Members),
                        [&](const Use &U) {
                          return U.Where && U.How != Effect::Unevaluated &&
                                 isSameExpression(U.Where, Pointer);
                        });
  }

  bool matters(const Stmt *S) const {
    return mentionsPointer(S) || jumpsOf(P, S).Continue;
  }

  /// The text of \p E, which the copy evaluates.
  std::string read(const Expr *E) {
    const Uses &Used = collectUses(P, E);
    Failed |= !Used.Stores.empty() || !Used.This.empty() ||
              !Used.Declared.empty() || mentionsPointer(E);
    for (const Use &U : Used.Variables)
      Inputs.insert(U.Variable);
    Failed |= isa<BinaryOperator>(E->IgnoreImplicit()) &&
              cast<BinaryOperator>(E->IgnoreImplicit())->isCommaOp();
    // Only the region itself attaches a pointer that lies in memory.
    for (const Stmt *S : statementsIn(P, E))
      if (const auto *Load = dyn_cast<ImplicitCastExpr>(S))
        Failed |= Load->getCastKind() == CK_LValueToRValue &&
                  mayHoldAddress(Load->getType()) &&
                  !variableOf(Load->getSubExpr());
    return Out.text(E);
  }

  /// Backwards, so that a declaration is known to be needed.
  Lines sliceBlock(const CompoundStmt &Block) {
    Lines All;
    VariableSet Outer = std::exchange(Inputs, {});
    for (const Stmt *S : llvm::reverse(Block.body())) {
      Lines Own = slice(S);
      if (isa<CompoundStmt>(P.unwrap(S)) && !Own.empty()) {
        Own.insert(Own.begin(), std::string("{"));
        Own.emplace_back("}");
      }
      if (const auto *Group = dyn_cast<DeclStmt>(S))
        for (const Decl *D : llvm::reverse(Group->decls()))
          declare(D, Own);
      All.insert(All.begin(), Own.begin(), Own.end());
    }
    Inputs.insert_range(Outer);
    return All;
  }

  void declare(const Decl *D, Lines &Rest) {
    const auto *Local = dyn_cast<VarDecl>(D);
    Failed |= !Local;
    if (!Local || !Inputs.remove(Local))
      return;
    QualType Type = Local->getType().getCanonicalType();
    Failed |= !Local->hasInit() || !Local->hasLocalStorage() ||
              !Type->isBuiltinType() || Whole.mayWrite(Local) ||
              Local->getInitStyle() != VarDecl::CInit;
    if (!Failed)
      Rest.insert(Rest.begin(),
                  fmt::format("{} {} = {};", typeOf(*Local),
                              Local->getName().str(), read(Local->getInit())));
  }

  std::string typeOf(const VarDecl &Variable) const {
    return Variable.getType().getCanonicalType().getAsString(
        P.Context.getPrintingPolicy());
  }

  Lines sliceLoop(const CountedLoop &Loop) {
    const Stmt *Body = Loop.For->getBody();
    Lines Inner = slice(Body);
    Inputs.remove(Loop.Index);
    Failed |= !Loop.Index->getType().getCanonicalType()->isBuiltinType() ||
              collectUses(P, Body).mayWrite(Loop.Index) ||
              indexMayWrap(P.Context, Loop);
    std::string Index = Loop.Index->getNameAsString();
    auto Operand = [&](const Expr *E) {
      read(E);
      Failed |= mentionsVariable(E, Loop.Index);
      return Out.operand(E);
    };
    Inner.insert(
        Inner.begin(),
        fmt::format("for ({0} {1} = {2}; {1} {3} {4}; {5}) {{",
                    typeOf(*Loop.Index), Index, Operand(Loop.First),
                    BinaryOperator::getOpcodeStr(Loop.Comparison).str(),
                    Operand(Loop.Bound),
                    !Loop.Step ? (Loop.Subtracts ? "--" : "++") + Index
                               : Index + (Loop.Subtracts ? " -= " : " += ") +
                                     Operand(Loop.Step)));
    Inner.emplace_back("}");
    return Inner;
  }

  /// \p Then and \p Else may be null.
  Lines branch(const Expr *Test, const Stmt *Then, const Stmt *Else) {
    Lines All = slice(Test);
    for (auto [Code, Holds] : {std::pair(Then, true), std::pair(Else, false)}) {
      Lines Inner = slice(Code);
      if (Inner.empty())
        continue;
      std::string Text = read(Test);
      All.emplace_back(
          fmt::format("if ({}) {{", Holds ? Text : '!' + Out.operand(Test)));
      llvm::append_range(All, Inner);
      All.emplace_back("}");
    }
    return All;
  }

  /// Whether only \p Element itself is used, and at once.
  bool isUsedInPlace(const Expr *Element) const {
    const Stmt *User = P.parent(Element, Region.Function);
    if (isa<ParenExpr, MemberExpr>(User))
      return isUsedInPlace(cast<Expr>(User));
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(User)) {
      if (Cast->getCastKind() != CK_ArrayToPointerDecay)
        return Cast->isPRValue() || isUsedInPlace(Cast);
      const auto *Inner =
          dyn_cast<ArraySubscriptExpr>(P.parent(Cast, Region.Function));
      return Inner && isUsedInPlace(Inner);
    }
    return assignedBy(User) == Element || isa<CallExpr>(User);
  }

  Lines sliceExpression(const Stmt *S) {
    if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
      return branch(Choice->getCond(), Choice->getTrueExpr(),
                    Choice->getFalseExpr());
    if (const auto *Pair = dyn_cast<BinaryOperator>(S);
        Pair && Pair->isLogicalOp())
      return Pair->getOpcode() == BO_LAnd
                 ? branch(Pair->getLHS(), Pair->getRHS(), nullptr)
                 : branch(Pair->getLHS(), nullptr, Pair->getRHS());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
        Element && isSameExpression(Element->getBase(), Pointer)) {
      Failed |= !isUsedInPlace(Element);
      return {fmt::format("{}{});", Call, read(Element->getIdx()))};
    }
    Failed |= isa<StmtExpr, LambdaExpr, BinaryConditionalOperator, ChooseExpr,
                  GenericSelectionExpr>(S) ||
              (isa<Expr>(S) && isSameExpression(cast<Expr>(S), Pointer));
    Lines All;
    for (const Stmt *Part : S->children())
      llvm::append_range(All, slice(Part));
    return All;
  }

  const Rewrite &Out;
  const Program &P;
  const Construct &Region;
  const Uses &Whole;
  const Expr *Pointer;
  std::string Call;
};

/// Whether each name in the region has its data to itself, and all that the
/// region does is in its text.
bool isTransparent(const Unit &U, const ConstructPlan &Plan) {
  const Uses &Used = collectUses(U.P, Plan.Source->Body);
  Jumps Ways = jumpsOf(U.P, Plan.Source->Body);
  std::vector<const Expr *> Names;
  for (const Kernel &K : Plan.Region.Kernels)
    for (const Reach &Known : K.Reaches)
      Names.push_back(Known.Data);
  return !Used.hasOpaqueCall() && !Used.HasOpenMP && !Ways.certain() &&
         llvm::none_of(statementsIn(U.P, Plan.Source->Body),
                       llvm::IsaPred<BreakStmt, GotoStmt, IndirectGotoStmt>) &&
         // A local pointer may be another name for anything.
         llvm::none_of(Used.Locals,
                       [](const VarDecl *Local) {
                         return Local->getType()->isReferenceType() ||
                                mayHoldAddress(Local->getType());
                       }) &&
         llvm::none_of(Names, [&](const Expr *One) {
           return llvm::any_of(Names, [&](const Expr *Other) {
             return !isSameExpression(One, Other) && mayOverlap(U, One, Other);
           });
         });
}

/// Adds to \p Own what gives the inspector the region's view of \p Input.
/// Returns false if nothing can, or if the region may change it.
bool passInput(const Rewrite &Out, const ConstructPlan &Plan,
               const VarDecl *Input, const Maps &Data, Maps &Own) {
  const Program &P = Out.P;
  const Construct &Region = *Plan.Source;
  const Uses &Used = collectUses(P, Region.Body);
  bool IsPointer = isDataPointer(objectType(Input)), IsValue = true;
  if (Used.Declared.contains(Input) || Used.mayWrite(Input) ||
      (IsPointer &&
       llvm::any_of(Used.of(Input), std::mem_fn(&Use::mayWriteTarget))))
    return false;
  for (const Kernel &K : Plan.Region.Kernels) {
    for (const Capture &C : K.Captures)
      IsValue &= C.Variable != Input || C.Kind == CaptureKind::Value;
    for (const Private &Copy : K.Privates)
      if (Copy.Variable == Input && !objectType(Input)->isArithmeticType())
        return false;
  }
  std::string Name = Input->getNameAsString();
  if (objectType(Input)->isArithmeticType()) {
    if (!IsValue && !Data.has(Name))
      Own.add({Name, true});
    if (IsValue)
      return !Out.U.isDeclareTarget(Input);
  }
  bool IsListed = false;
  for (const Maps::Entry &Each : Data.entries())
    if (RawFile("", Each.Item).word(0) == Name) {
      Own.add({Each.Item, Each.To, false, Each.To && Each.Always});
      IsListed = true;
    }
  if (IsListed || !IsPointer)
    return true;
  // OpenMP finds a mapping by the pointer's own address.
  std::vector<Listing> Outer = listingsCovering(P, Region, Input);
  return !IsValue && !Outer.empty() &&
         llvm::all_of(Outer, [&](const Listing &Item) {
           return Item.Ref->Dimensions.size() == 1 && startsAtZero(P, Item);
         });
}

} // namespace

std::optional<Section> inspect(Rewrite &Out, const ConstructPlan &Plan,
                               const Expr *Pointer, const Maps &Data,
                               Lines &Before) {
  const Program &P = Out.P;
  const Construct &Region = *Plan.Source;
  const VarDecl *Variable = variableOf(Pointer);
  if (!Variable || collectUses(P, Region.Body).mayWrite(Variable) ||
      !isTransparent(Out.U, Plan))
    return std::nullopt;
  std::string Name = Variable->getNameAsString(),
              First = Out.unusedName(Name + "_first"),
              End = Out.unusedName(Name + "_end");
  Slicer Copy(Out, Region, Pointer,
              fmt::format("device_widen(&{}, &{}, ", First, End));

  // Each outermost loop is shared out. Anything else runs on one thread.
  const Stmt *Body = P.unwrap(Region.Body);
  ArrayRef<const Stmt *> Parts = Body;
  if (const auto *Block = dyn_cast<CompoundStmt>(Body))
    Parts = {Block->body_begin(), Block->body_end()};
  bool IsShared = llvm::all_of(Parts, [&](const Stmt *S) {
    std::optional<CountedLoop> Loop = matchCountedLoop(P.unwrap(S));
    return Loop && Loop->Comparison != BO_NE;
  });
  std::vector<Lines> Nests;
  for (const Stmt *S : IsShared ? Parts : ArrayRef(Body))
    if (Lines Nest = Copy.slice(S); !Nest.empty())
      Nests.push_back(std::move(Nest));
  Maps Own;
  if (Copy.Failed || !llvm::all_of(Copy.Inputs, [&](const VarDecl *Input) {
        return passInput(Out, Plan, Input, Data, Own);
      }))
    return std::nullopt;

  Pragma Target = {IsShared ? "target teams distribute parallel for"
                            : "target"};
  Target.list(IsShared ? "reduction(min: " : "map(tofrom: ", First);
  Target.list(IsShared ? "reduction(max: " : "map(tofrom: ", End);
  Own.addTo(Target);
  if (std::string Test = conditionOf(Out, Region); !Test.empty())
    Target.add(fmt::format("if({}{})", IsShared ? "target: " : "", Test));
  for (ClauseKind Kind : {ClauseKind::If, ClauseKind::Self})
    Out.requireStable(Region.argument(Kind), nullptr);
  for (const Listing &Item : listingsOf(Region))
    if (Copy.Inputs.contains(variableOf(rootOf(Item.base()))))
      for (const Dimension &Each : Item.Ref->Dimensions)
        for (Operand Bound : {Each.Start, Each.Length})
          Out.requireStable(Bound.Value, nullptr);

  Out.include("<limits.h>");
  Out.addHelper("device_widen", Widen);
  Out.declare(fmt::format("long {} = LONG_MAX, {} = LONG_MIN;", First, End));
  for (Lines &Nest : Nests) {
    if (!IsShared) {
      Nest.insert(Nest.begin(), std::string("{"));
      Nest.emplace_back("}");
    }
    Before.emplace_back(Target);
    llvm::append_range(Before, Nest);
  }
  Before.emplace_back(fmt::format("if ({0} > {1}) {0} = {1} = 0;", First, End));
  Out.note(fmt::format("a loop before this region now finds how much of '{0}' "
                       "it uses; a clause such as 'copy({0}[0:count])' would "
                       "save that",
                       Name));
  return Section{Name, {{First, End + " - " + First}}};
}

} // namespace offloadcc::migrate
