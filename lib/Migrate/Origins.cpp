#include "Origins.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Directive/Listings.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// The `a` of `a + i` and of `&a[i]`.
const Expr *arrayOf(const Expr *Pointer) {
  Pointer = Pointer->IgnoreParenCasts();
  if (const auto *Sum = dyn_cast<BinaryOperator>(Pointer);
      Sum && Sum->isAdditiveOp())
    return arrayOf(Sum->getLHS());
  const auto *Address = dyn_cast<UnaryOperator>(Pointer);
  if (!Address || Address->getOpcode() != UO_AddrOf)
    return Pointer;
  Pointer = Address->getSubExpr()->IgnoreParens();
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Pointer);
  return Element ? arrayOf(Element->getBase()) : Pointer;
}

/// What the file's braced initialisers give to \p Field.
std::vector<const Expr *> valuesOfMember(const Unit &U,
                                         const FieldDecl *Field) {
  std::vector<const Expr *> Values;
  const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
  unsigned Place = Field->getFieldIndex() + (Class ? Class->getNumBases() : 0);
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody() &&
        !Function->isDependentContext())
      for (const Stmt *S : statementsIn(U.P, Function->getBody()))
        if (const auto *List = dyn_cast<InitListExpr>(S);
            List && List->getType()->getAsRecordDecl() == Field->getParent() &&
            Place < List->getNumInits())
          Values.push_back(List->getInit(Place));
  return Values;
}

/// What its function stores in \p Pointer. A call that returns it, or that is
/// given its address, may store any of its arguments.
std::vector<const Expr *> valuesOfLocal(const Program &P,
                                        const VarDecl *Pointer) {
  std::vector<const Expr *> Values;
  auto Add = [&](const Expr *Value) {
    const auto *Call = dyn_cast<CallExpr>(Value->IgnoreParenCasts());
    Values.push_back(Value);
    if (Call)
      llvm::copy_if(Call->arguments(), std::back_inserter(Values),
                    [&](const Expr *Given) {
                      return Given->getType()->isPointerType() &&
                             !mentionsVariable(Given, Pointer);
                    });
  };
  if (Pointer->hasInit())
    Add(Pointer->getInit());
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(Pointer->getParentFunctionOrMethod());
  for (const Stmt *S :
       statementsIn(P, Function ? Function->getBody() : nullptr)) {
    const auto *Set = dyn_cast<BinaryOperator>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    if (Set && Set->getOpcode() == BO_Assign &&
        variableOf(Set->getLHS()) == Pointer)
      Add(Set->getRHS());
    else if (Call && llvm::any_of(Call->arguments(), [&](const Expr *Given) {
               const auto *Address =
                   dyn_cast<UnaryOperator>(Given->IgnoreParenCasts());
               return Address && Address->getOpcode() == UO_AddrOf &&
                      variableOf(Address->getSubExpr()) == Pointer;
             }))
      Add(Call);
  }
  return Values;
}

/// The values that the file gives to a parameter, a local or a member.
std::vector<const Expr *> valuesOf(const Unit &U, const ValueDecl *Pointer) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Pointer);
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Pointer);
  if (const auto *Field = dyn_cast_or_null<FieldDecl>(Pointer))
    return valuesOfMember(U, Field);
  if (!Parameter)
    return Variable && Variable->hasLocalStorage() &&
                   Variable->getType()->isPointerType()
               ? valuesOfLocal(U.P, Variable)
               : std::vector<const Expr *>();
  std::vector<const Expr *> Values;
  for (auto [Call, In] : U.Calls)
    if (declaresSameEntity(Call->getDirectCallee(),
                           dyn_cast<Decl>(Parameter->getDeclContext())) &&
        Parameter->getFunctionScopeIndex() < operandsOf(*Call).second.size())
      Values.push_back(
          operandsOf(*Call).second[Parameter->getFunctionScopeIndex()]);
  return Values;
}

/// Data that one directive maps, or that its region names.
struct Neighbour {
  const Expr *Data;
  /// Null if no clause of the directive lists it.
  const Clause *By;
};

std::vector<Neighbour> neighboursIn(const Program &P, const Construct &D) {
  std::vector<Neighbour> All;
  for (const Listing &Item : listingsOf(D))
    if (Item.By->allocates())
      All.push_back({Item.base(), Item.By});
  const Uses &Used = collectUses(P, D.isCompute() ? D.Body : nullptr);
  for (const Use &U : llvm::concat<const Use>(Used.Variables, Used.Members))
    if (U.Where && !Used.Declared.contains(variableOf(rootOf(U.Where))) &&
        !clauseCovering(P, D, U.Where))
      All.push_back({U.Where, nullptr});
  std::erase_if(All, [](const Neighbour &Each) {
    return !isDataPointer(Each.Data->getType()) &&
           !Each.Data->getType()->isArrayType();
  });
  return All;
}

/// Two pointers that are swapped each get the other's value, but stay apart.
bool isDerivedFrom(const Unit &U, const ValueDecl *Pointer,
                   const ValueDecl *Array) {
  auto Follows = [&](const ValueDecl *From, const ValueDecl *To) {
    return llvm::is_contained(sourcesOf(U, From), To);
  };
  return Follows(Pointer, Array) && !Follows(Array, Pointer);
}

/// The array that \p First and \p Second may both lead into, or null. Equal
/// arguments count only under \p CountsEqual.
const ValueDecl *commonArray(const Unit &U, const Expr *First,
                             const Expr *Second, bool CountsEqual) {
  const ValueDecl *Mine = declarationOf(First), *Theirs = declarationOf(Second);
  if (!Mine || !Theirs || Mine == Theirs)
    return nullptr;
  if (!isa<ParmVarDecl>(Mine))
    return isDerivedFrom(U, Mine, Theirs) ? Theirs : nullptr;
  if (!isa<ParmVarDecl>(Theirs))
    return Theirs->getType()->isArrayType() && isDerivedFrom(U, Mine, Theirs)
               ? Theirs
               : nullptr;
  // Two parameters get their values from the same calls.
  std::vector<const Expr *> Left = valuesOf(U, Mine),
                            Right = valuesOf(U, Theirs);
  for (auto [One, Other] : llvm::zip(Left, Right))
    if ((CountsEqual || !isSameExpression(One->IgnoreParenCasts(),
                                          Other->IgnoreParenCasts())) &&
        isSameExpression(arrayOf(One), arrayOf(Other)))
      if (const ValueDecl *Array = declarationOf(arrayOf(One));
          Array && !U.knows(Fact::Mapped, Array))
        return Array;
  // The caller may have kept one argument in a variable, as `next = a + 1`.
  for (auto [One, Other] : llvm::zip(Left, Right))
    for (auto [Part, Whole] : {std::pair(One, Other), std::pair(Other, One)}) {
      const VarDecl *Local = variableOf(arrayOf(Part));
      const ValueDecl *Array = declarationOf(arrayOf(Whole));
      if (Local && Array && Local->isLocalVarDecl() && Local->hasInit() &&
          Local->getType()->isPointerType() && Local != Array &&
          declarationOf(arrayOf(Local->getInit())) == Array &&
          !U.knows(Fact::Mapped, Array))
        return Array;
    }
  return nullptr;
}

} // namespace

const ValueDecl *declarationOf(const Expr *Data) {
  const auto *Member = dyn_cast<MemberExpr>(Data->IgnoreParenImpCasts());
  return Member ? Member->getMemberDecl() : variableOf(Data);
}

std::vector<const ValueDecl *> sourcesOf(const Unit &U,
                                         const ValueDecl *Pointer) {
  llvm::SetVector<const ValueDecl *, std::vector<const ValueDecl *>> Sources;
  Sources.insert(Pointer);
  for (size_t Next = 0; Next < Sources.size(); ++Next)
    for (const Expr *Value : valuesOf(U, Sources[Next]))
      Sources.insert(declarationOf(arrayOf(Value)));
  Sources.remove(nullptr);
  return Sources.takeVector();
}

bool isMappedByCaller(const Unit &U, const Expr *Pointer) {
  constexpr unsigned MaxCallers = 64;
  llvm::SetVector<const ValueDecl *> Sources;
  Sources.insert(declarationOf(Pointer));
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    if (Sources[Next] && U.knows(Fact::Mapped, Sources[Next]))
      continue;
    std::vector<const Expr *> Values = valuesOf(U, Sources[Next]);
    if (Values.empty() || Next > MaxCallers)
      return false;
    for (const Expr *Value : Values)
      Sources.insert(declarationOf(arrayOf(Value)));
  }
  return true;
}

void checkOverlap(Rewrite &Out, const Construct &D, const Expr *Pointer,
                  bool ComesBack) {

  const Clause *Own = clauseCovering(Out.P, D, Pointer);
  for (auto [Other, By] : neighboursIn(Out.P, D)) {
    // Parts that clauses list are the user's to keep apart.
    bool Differs = !ComesBack && (!By || By->copiesOut());
    if (Own && (!Differs || !By))
      continue;
    const ValueDecl *Array = commonArray(Out.U, Pointer, Other, Differs);
    if (Own && Array && commonArray(Out.U, Pointer, Other, false))
      continue;
    // What an outer construct has mapped, this one only finds.
    if (Array && (!isa<VarDecl>(Array) || !D.Parent ||
                  !clauseCovering(Out.P, *D.Parent, cast<VarDecl>(Array))))
      Out.decline(
          fmt::format("'{}' and '{}' may both lead into '{}', which one "
                      "OpenMP directive cannot map twice",
                      Out.P.text(Pointer), Out.P.text(Other),
                      Array->getNameAsString()),
          "map the whole array in a 'data' construct around this one");
  }
}

} // namespace offloadcc::migrate
