#include "Origins.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// The function that \p Scope is, or null. The instantiations of a template
/// share one text, so what is true of one counts for all.
const FunctionDecl *patternOf(const DeclContext *Scope) {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Scope);
  const FunctionDecl *Pattern =
      Function ? Function->getTemplateInstantiationPattern() : nullptr;
  return Pattern ? Pattern : Function;
}

bool leadsElsewhere(QualType Type) {
  return isDataPointer(Type) || Type->isReferenceType();
}

/// What the file's assignments and braced initialisers give to \p Pointer, a
/// member or a global.
std::vector<const Expr *> valuesAssigned(const Unit &U,
                                         const ValueDecl *Pointer) {
  struct Index : std::map<const ValueDecl *, std::vector<const Expr *>> {
    bool IsBuilt = false;
  };
  Index &Values = U.P.memo<Index>();
  if (!std::exchange(Values.IsBuilt, true))
    for (const FunctionDecl *Function : U.Functions)
      if (Function->doesThisDeclarationHaveABody() &&
          !Function->isDependentContext())
        for (const Stmt *S : statementsIn(U.P, Function->getBody()))
          forEachAssignment(S, [&](const ValueDecl *Target, const Expr *Value) {
            Values[Target].push_back(Value);
          });
  return Values[Pointer];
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
    return valuesAssigned(U, Field);
  if (!Parameter)
    return Variable && Variable->hasLocalStorage() &&
                   leadsElsewhere(Variable->getType())
               ? valuesOfLocal(U.P, Variable)
               : std::vector<const Expr *>();
  std::vector<const Expr *> Values;
  for (auto [Call, In] : U.Calls)
    if (declaresSameEntity(patternOf(Call->getDirectCallee()),
                           patternOf(Parameter->getDeclContext())) &&
        Parameter->getFunctionScopeIndex() < operandsOf(*Call).second.size())
      Values.push_back(
          operandsOf(*Call).second[Parameter->getFunctionScopeIndex()]);
  return Values;
}

/// \p Pointer, and the values that the file gives to it, and to those.
/// Each is without its offset.
std::vector<const Expr *> originsOf(const Unit &U, const Expr *Pointer) {
  std::vector<const Expr *> Found = {arrayOf(Pointer)};
  llvm::DenseSet<const ValueDecl *> Followed;
  for (size_t Next = 0; Next < Found.size(); ++Next)
    if (const ValueDecl *Named = declarationOf(Found[Next]);
        Named && leadsElsewhere(Named->getType()) && !isa<ParmVarDecl>(Named) &&
        Followed.insert(Named).second) {
      const auto *Variable = dyn_cast<VarDecl>(Named);
      bool IsGlobal = Variable && Variable->hasGlobalStorage();
      if (const Expr *First =
              IsGlobal ? Variable->getAnyInitializer() : nullptr)
        Found.push_back(arrayOf(First));
      for (const Expr *Value :
           IsGlobal ? valuesAssigned(U, Named) : valuesOf(U, Named))
        Found.push_back(arrayOf(Value));
    }
  return Found;
}

/// Stands for `this` among the numbers of a method's parameters.
constexpr unsigned ThisNumber = ~0U;

std::string pairOf(unsigned First, unsigned Second) {
  return fmt::format(" {} {}", std::min(First, Second),
                     std::max(First, Second));
}

/// Whether a parameter and other data of its function may be the same.
bool mayBePassed(const Unit &U, const Expr *Named, const Expr *Other) {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(Named));
  if (!Parameter || !leadsElsewhere(Parameter->getType()))
    return false;
  const VarDecl *Variable = variableOf(Other);
  if (const auto *Second = dyn_cast_or_null<ParmVarDecl>(Variable);
      Second || isa<CXXThisExpr>(Other))
    return U.knows(
        Fact::GetsOverlap, patternOf(Parameter->getDeclContext()),
        pairOf(Parameter->getFunctionScopeIndex(),
               Second ? Second->getFunctionScopeIndex() : ThisNumber));
  return Variable && Variable->hasGlobalStorage() &&
         llvm::is_contained(sourcesOf(U, Parameter), Variable);
}

/// For `s.p`, `v.data()` and `v[i]`: the object, and its member or method.
std::pair<const Expr *, const ValueDecl *> splitMember(const Expr *Data) {
  if (const auto *Member = dyn_cast<MemberExpr>(Data))
    return {Member->getBase(), Member->getMemberDecl()};
  const auto *Call = dyn_cast<CallExpr>(Data);
  return {Call ? operandsOf(*Call).first : nullptr,
          Call ? Call->getDirectCallee() : nullptr};
}

/// Whether they are as `table[i]` and `table[j]`, which is one row if `i == j`.
bool mayBeSameRow(const Program &P, const Expr *First, const Expr *Second) {
  const auto *One = dyn_cast<ArraySubscriptExpr>(First),
             *Other = dyn_cast<ArraySubscriptExpr>(Second);
  return One && Other && isSameExpression(One->getBase(), Other->getBase()) &&
         !(valueOf(P, One->getIdx()) && valueOf(P, Other->getIdx()));
}

bool mayOverlapWithin(const Unit &U, const Expr *First, const Expr *Second,
                      unsigned Depth) {
  if (!Depth)
    return false;
  std::vector<const Expr *> Left = originsOf(U, First),
                            Right = originsOf(U, Second);
  // One member of two objects has the same values as far as valuesOf() knows,
  // so the objects decide.
  for (const Expr *One : Left)
    for (const Expr *Other : Right) {
      auto [Mine, Member] = splitMember(One);
      auto [Theirs, OtherMember] = splitMember(Other);
      if (Mine && Theirs &&
          (Member == OtherMember ||
           (isa<CallExpr>(One) && isa<CallExpr>(Other))))
        return mayOverlapWithin(U, Mine, Theirs, Depth - 1);
    }
  auto Holds = [](ArrayRef<const Expr *> Origins, const Expr *Wanted) {
    return llvm::any_of(Origins, [&](const Expr *Each) {
      return (Each->isGLValue() || isa<CXXThisExpr>(Each)) &&
             isSameExpression(Each, Wanted);
    });
  };
  if (Holds({Left.front()}, Right.front()))
    return true;
  // A pointer may lead to an array inside an object.
  auto LeadsInside = [&](ArrayRef<const Expr *> From,
                         ArrayRef<const Expr *> To) {
    return llvm::any_of(From.drop_front(), [&](const Expr *Part) {
      while (isa<MemberExpr>(Part) && !Part->getType()->isPointerType())
        if (Part = arrayOf(cast<MemberExpr>(Part)->getBase()); Holds(To, Part))
          return true;
      return false;
    });
  };
  if (LeadsInside(Left, Right) || LeadsInside(Right, Left))
    return true;
  // Two pointers that are swapped each get the other's value, but stay apart.
  if (Holds(Left, Right.front()) && Holds(Right, Left.front()))
    return false;
  return llvm::any_of(Left, [&](const Expr *One) {
    return Holds(Right, One) || llvm::any_of(Right, [&](const Expr *Other) {
             return mayBeSameRow(U.P, One, Other) ||
                    mayBePassed(U, One, Other) || mayBePassed(U, Other, One);
           });
  });
}

} // namespace

void forEachAssignment(
    const Stmt *S,
    llvm::function_ref<void(const ValueDecl *, const Expr *)> Visit) {
  if (const auto *Set = dyn_cast<BinaryOperator>(S);
      Set && Set->getOpcode() == BO_Assign)
    Visit(declarationOf(Set->getLHS()), Set->getRHS());
  const auto *List = dyn_cast<InitListExpr>(S);
  const RecordDecl *Record =
      List ? List->getType()->getAsRecordDecl() : nullptr;
  if (!Record)
    return;
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  for (const FieldDecl *Field : Record->fields())
    if (unsigned Place =
            Field->getFieldIndex() + (Class ? Class->getNumBases() : 0);
        Place < List->getNumInits())
      Visit(Field, List->getInit(Place));
}

const Expr *arrayOf(const Expr *Pointer) {
  Pointer = Pointer->IgnoreParenCasts();
  if (const auto *Sum = dyn_cast<BinaryOperator>(Pointer);
      Sum && Sum->isAdditiveOp())
    return arrayOf(Sum->getLHS());
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Pointer);
  if (Element && !Element->getType()->isPointerType())
    return arrayOf(Element->getBase());
  const auto *Address = dyn_cast<UnaryOperator>(Pointer);
  if (!Address || Address->getOpcode() != UO_AddrOf)
    return Pointer;
  Pointer = Address->getSubExpr()->IgnoreParens();
  Element = dyn_cast<ArraySubscriptExpr>(Pointer);
  return Element ? arrayOf(Element->getBase()) : Pointer;
}

const std::vector<const ValueDecl *> &sourcesOf(const Unit &U,
                                                const ValueDecl *Pointer) {
  struct Known : std::map<const ValueDecl *, std::vector<const ValueDecl *>> {};
  auto [Entry, IsNew] = U.P.memo<Known>().try_emplace(Pointer);
  if (!IsNew)
    return Entry->second;
  llvm::SetVector<const ValueDecl *, std::vector<const ValueDecl *>> Sources;
  Sources.insert(Pointer);
  for (size_t Next = 0; Next < Sources.size(); ++Next)
    if (Sources[Next] && leadsElsewhere(Sources[Next]->getType()))
      for (const Expr *Value : valuesOf(U, Sources[Next]))
        Sources.insert(declarationOf(arrayOf(Value)));
  Sources.remove(nullptr);
  return Entry->second = Sources.takeVector();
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

std::vector<Listing> sectionsEntered(const Unit &U, const Expr *Pointer) {
  ArrayRef<const ValueDecl *> Sources = sourcesOf(U, declarationOf(Pointer));
  std::vector<Listing> Found;
  for (const Construct &D : U.P.Constructs)
    if (D.Kind == DirectiveKind::EnterData)
      for (const Listing &Item : listingsOf(D))
        if (!Item.Ref->Dimensions.empty() &&
            llvm::is_contained(Sources, declarationOf(Item.base())))
          Found.push_back(Item);
  return Found;
}

bool mayBeMappedInPieces(const Unit &U, const Expr *Pointer) {
  return llvm::any_of(sectionsEntered(U, Pointer), [&](const Listing &Item) {
    return !startsAtZero(U.P, Item);
  });
}

const VarDecl *onlyArrayOf(const Program &P, const VarDecl *Pointer) {
  if (!Pointer || !Pointer->isLocalVarDecl() || !Pointer->hasInit())
    return nullptr;
  const auto *Function = dyn_cast<FunctionDecl>(Pointer->getDeclContext());
  const VarDecl *Array = variableOf(arrayOf(Pointer->getInit()));
  return Function && Array && Array->getType()->isArrayType() &&
                 !collectUses(P, Function->getBody()).mayWrite(Pointer)
             ? Array
             : nullptr;
}

bool mayLeadToConstant(const Unit &U, const Expr *Pointer) {
  return Pointer->getType()->isPointerType() &&
         Pointer->getType()->getPointeeType().isConstant(U.P.Context) &&
         llvm::any_of(sourcesOf(U, declarationOf(Pointer)),
                      [&](const ValueDecl *Source) {
                        const auto *Variable = dyn_cast<VarDecl>(Source);
                        if (Variable && !leadsElsewhere(Variable->getType()))
                          return Variable->hasGlobalStorage() &&
                                 Variable->getType().isConstant(U.P.Context);
                        return llvm::any_of(
                            valuesOf(U, Source), [](const Expr *Value) {
                              return isa<StringLiteral>(arrayOf(Value));
                            });
                      });
}

void learnOverlaps(Unit &U) {
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Call, In] : U.Calls) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (!Callee || !U.isUsers(Callee) || !U.knows(Fact::Offloads, Callee))
        continue;
      auto [Object, Arguments] = operandsOf(*Call);
      std::vector<std::pair<unsigned, const Expr *>> Addresses;
      if (Object)
        Addresses.emplace_back(ThisNumber, Object);
      for (auto [Number, Given] : llvm::enumerate(Arguments))
        if (Given->isGLValue() || isDataPointer(Given->getType()))
          Addresses.emplace_back(Number, Given);
      for (auto [First, One] : Addresses)
        for (auto [Second, Other] : Addresses)
          if (First < Second && mayOverlap(U, One, Other))
            Grew |= U.learn(Fact::GetsOverlap, patternOf(Callee),
                            pairOf(First, Second));
    }
}

bool mayOverlap(const Unit &U, const Expr *First, const Expr *Second) {
  // A list's `next` leads on for ever.
  constexpr unsigned MaxObjects = 4;
  return mayOverlapWithin(U, First, Second, MaxObjects);
}

} // namespace offloadcc::migrate
