// In OpenACC a scalar in no clause is private to a gang, and in practice to a
// lane. In OpenMP the threads of a team share it. So each one that a loop
// writes needs a clause.
#include "Sharing.h"
#include "Infinities.h"
#include "Privates.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/Scalars.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

template <class Data>
const Data *findIn(const std::vector<Data> &List, const VarDecl *Variable) {
  auto Found = llvm::find_if(
      List, [&](const Private &Each) { return Each.Variable == Variable; });
  return Found == List.end() ? nullptr : &*Found;
}

bool startsAsNegativeZero(const Program &P, const Reduction &Data) {
  const Expr *First = Data.Variable ? Data.Variable->getInit() : nullptr;
  llvm::APFloat Value(0.0);
  return First && Data.Operator == ReductionOperator::Add &&
         !First->isValueDependent() &&
         First->EvaluateAsFloat(Value, P.Context) && Value.isNegZero();
}

class Sharer {
public:
  Sharer(Rewrite &Out, const Kernel &K, ArrayRef<const LoopPlan *> Joined,
         Extent Covers)
      : Out(Out), P(Out.P), K(K), Joined(Joined), Loop(*Joined.front()),
        IsWhole(Covers == Extent::WholeKernel),
        Used(collectUses(P, Loop.Loop)) {}

  Sharing run() {
    for (const LoopPlan *Each : Joined)
      for (const Private &Data : Each->Privates)
        if (!Data.Variable)
          privateItem(Out, Data);
    VariableSet Written;
    for (const Use &U : Used.Variables)
      if (!Used.Declared.contains(U.Variable) &&
          (U.mayWrite() ||
           (K.privateFor(P, U) && K.privateFor(P, U)->isArray())))
        Written.insert(U.Variable);
    for (const VarDecl *Variable : Written)
      if (Result.Obstacle.empty() && !isIndex(Variable))
        share(Variable);
    for (const Use &U : Used.Variables)
      if (mayWriteScratch(U))
        refuse(U.Variable,
               "may lead to one array for all of a gang's iterations");
    for (const Reduction &Data : Loop.Reductions)
      if (startsAsNegativeZero(P, Data))
        refuse(Data.Variable,
               "starts as -0.0, whose sign OpenMP's sum would lose");
    for (const Reduction &Data : Loop.Reductions)
      reduce(Data);
    for (const Reduction &Data : reductionsAround())
      if (!Data.Variable && llvm::any_of(Used.Members, [&](const Use &U) {
            return U.mayWrite() && Data.isNamedBy(U);
          }))
        reduce(Data);
    return Result;
  }

private:
  void reduce(const Reduction &Data) {
    if (std::string Why = whyNotReduced(Out, Data); !Why.empty())
      Result.Obstacle = Why;
    else
      addReduction(Out, K, Data, Result.Clauses);
  }

  bool isIndex(const VarDecl *Variable) const {
    return llvm::any_of(Joined, [&](const LoopPlan *Each) {
      return llvm::any_of(Each->Nest, [&](const CountedLoop &Counted) {
        return Counted.Index->getCanonicalDecl() == Variable;
      });
    });
  }

  auto loopsAround() const {
    return llvm::make_filter_range(K.Loops, [&](const LoopPlan &Outer) {
      return Outer.Loop != Loop.Loop && holds(P, Outer.Loop, Loop.Loop);
    });
  }

  std::vector<Reduction> reductionsAround() const {
    std::vector<Reduction> All =
        ArrayRef(K.Reductions).take_front(K.ReducedThroughout);
    for (const LoopPlan &Outer : loopsAround())
      llvm::append_range(All, Outer.Reductions);
    return All;
  }

  bool isPrivateAround(const VarDecl *Variable) const {
    return K.declares(Variable) || findIn(K.Privates, Variable) ||
           llvm::any_of(loopsAround(), [&](const LoopPlan &Outer) {
             return findIn(Outer.Privates, Variable);
           });
  }

  /// The copy that the loops inside give to each use of \p Variable, if they
  /// do.
  const Private *privateInside(const VarDecl *Variable) const {
    const Private *Found = nullptr;
    for (const Use &U : Used.of(Variable)) {
      Found = nullptr;
      for (const LoopPlan &Inner : K.Loops)
        if (const Private *Own = findIn(Inner.Privates, Variable);
            Own && U.Where && holds(P, Loop.Loop, Inner.Loop) &&
            holds(P, Inner.Loop, U.Where))
          Found = Own;
      if (!Found || Found->IsWrittenBack)
        return nullptr;
    }
    return Found;
  }

  void refuse(const VarDecl *Variable, StringRef Why) {
    Result.Obstacle = fmt::format("'{}' {}", nameOf(Variable), Why.str());
  }

  std::string nameOf(const VarDecl *Variable) const {
    for (const Use &U : Used.of(Variable))
      if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(U.Where);
          Name && Name->hasQualifier())
        return P.text(Name);
    return Variable->getNameAsString();
  }

  bool isInBounds(const VarDecl *Variable) const {
    return llvm::any_of(Loop.Nest, [&](const CountedLoop &Counted) {
      return !collectUses(P, {Counted.First, Counted.Bound, Counted.Step})
                  .of(Variable)
                  .empty();
    });
  }

  void makePrivate(const Private &Data, bool IsReadLater) {
    if (isPrivateSection(Data))
      return;
    if (isInBounds(Data.Variable))
      return refuse(Data.Variable, "is private, and also bounds the loop");
    std::string Item =
        Data.Ref ? privateItem(Out, Data) : nameOf(Data.Variable);
    const LoopPlan &Last = *Joined.back();
    if (!IsReadLater)
      Result.Clauses.list("private(", Item);
    else if (!Last.Nest.empty() &&
             !objectType(Data.Variable)->isPointerType() &&
             assignsFirst(P, Last.Nest.back().For->getBody(), Data.Variable))
      Result.Clauses.list("lastprivate(", Item);
    else
      refuse(Data.Variable, "may pass its value to the code after the loop");
  }

  /// Whether \p Subscript is `index`, or that times a number, plus terms
  /// without it.
  bool stepsWithIndex(const Expr *Subscript) const {
    const VarDecl *Index = Loop.Nest.front().Index;
    const auto *Pair = dyn_cast<BinaryOperator>(Subscript->IgnoreParenCasts());
    if (!Pair)
      return variableOf(Subscript->IgnoreParenCasts()) == Index;
    bool IsLeft = mentionsVariable(Pair->getLHS(), Index);
    return (Pair->isAdditiveOp() || Pair->getOpcode() == BO_Mul) &&
           IsLeft != mentionsVariable(Pair->getRHS(), Index) &&
           stepsWithIndex(IsLeft ? Pair->getLHS() : Pair->getRHS());
  }

  /// Whether each iteration writes elements of its own in \p Array.
  bool isPartedByIndex(const VarDecl *Array) const {
    auto IsOwnElement = [&](const Expr *Target) {
      return llvm::any_of(statementsIn(P, Target), [&](const Stmt *S) {
        const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
        return Element && variableOf(rootOf(Element)) == Array &&
               stepsWithIndex(Element->getIdx());
      });
    };
    return !Loop.Nest.empty() &&
           llvm::all_of(Used.of(Array), [&](const Use &U) {
             return !(isDataPointer(objectType(Array)) ? U.mayWriteTarget()
                                                       : U.mayWrite()) ||
                    llvm::any_of(Used.Stores, [&](const Expr *Target) {
                      return rootOf(Target) == U.Where && IsOwnElement(Target);
                    });
           });
  }

  /// Whether \p U may write, through a pointer, an array that a gang has to
  /// itself.
  bool mayWriteScratch(const Use &U) const {
    auto IsScratch = [&](const VarDecl *Other) {
      return !Used.Declared.contains(Other) && isPrivateAround(Other) &&
             (Other->getType()->isArrayType() || K.Used.takesAddress(Other));
    };
    return !IsWhole && isDataPointer(objectType(U.Variable)) &&
           U.mayWriteTarget() && !Used.Declared.contains(U.Variable) &&
           (K.declares(U.Variable) || K.Used.mayWrite(U.Variable)) &&
           llvm::any_of(K.Used.Variables,
                        [&](const Use &Other) {
                          return Other.takesAddress() &&
                                 IsScratch(Other.Variable);
                        }) &&
           !isPartedByIndex(U.Variable);
  }

  /// Whether the kernel, or for an orphaned loop its caller, may read the value
  /// that the loop leaves in a gang's \p Variable.
  bool isReadByGang(const VarDecl *Variable) const {
    bool IsNamedElsewhere =
        !K.Region->isCompute() ||
        llvm::any_of(K.Used.of(Variable), [&](const Use &U) {
          return U.Where && !holds(P, Loop.Loop, U.Where) &&
                 (U.How != Effect::Write || !K.privateFor(P, U));
        });
    return IsNamedElsewhere &&
           isLiveAfter(P, Variable, Loop.Loop, K.Region->Function);
  }

  void share(const VarDecl *Variable) {
    if (findIn(Loop.Reductions, Variable))
      return;
    for (const LoopPlan *Each : Joined)
      if (const Private *Own = findIn(Each->Privates, Variable))
        return makePrivate(*Own, Own->IsWrittenBack);
    if (const Private *Inner = privateInside(Variable))
      return makePrivate(*Inner, /*IsReadLater=*/false);
    std::vector<Reduction> Around = reductionsAround();
    if (const Reduction *Outer = findIn(Around, Variable);
        Outer && (IsWhole || !isPrivateAround(Variable)))
      return reduce(*Outer);
    if (objectType(Variable)->isScalarType() && Used.mayWrite(Variable))
      return shareScalar(Variable);
    // On a processor, a gang's lanes take turns with its scratch space.
    if (!IsWhole && isPrivateAround(Variable) && !isPartedByIndex(Variable))
      refuse(Variable, "is one array for all of a gang's iterations");
  }

  void shareScalar(const VarDecl *Variable) {
    if (Loop.Nest.empty())
      return refuse(Variable, "is written by each iteration");
    const LoopScalars &Scalars =
        classifyScalars(P, Loop.Nest.front(), K.Region->Function);
    if (llvm::is_contained(Scalars.Atomic, Variable))
      return;
    const Stmt *Body = Loop.Nest.front().For->getBody();
    bool IsOnlySet = llvm::all_of(Used.of(Variable), [&](const Use &U) {
      return U.How == Effect::Write && U.Where &&
             llvm::any_of(statementsIn(P, Body), [&](const Stmt *S) {
               const auto *Set = dyn_cast<BinaryOperator>(S);
               return Set && Set->getOpcode() == BO_Assign &&
                      Set->getLHS()->IgnoreParens() == U.Where;
             });
    });
    bool IsMapped = isMappedFor(K, Variable) && !isPrivateAround(Variable);
    bool IsTemporary = llvm::is_contained(Scalars.Private, Variable);
    if (IsMapped && (IsOnlySet || (IsWhole && !IsTemporary)))
      return;
    bool IsReadLater =
        IsMapped ? isLiveAfter(P, Variable, Loop.Loop, K.Region->Function)
                 : !IsWhole && isReadByGang(Variable);
    if (IsTemporary && IsReadLater && IsOnlySet &&
        !assignsFirst(P, Body, Variable))
      return;
    if (IsTemporary)
      return makePrivate({Variable}, IsReadLater);
    if (IsOnlySet && !IsWhole)
      return;
    // An explicit `firstprivate` would keep a pointer's host address.
    if (!IsWhole || objectType(Variable)->isPointerType())
      return refuse(Variable, "may pass from one iteration to another");
    Result.CountsIterations |= onlyAccumulates(P, Body, Variable);
    Result.Clauses.list("firstprivate(", nameOf(Variable));
  }

  Rewrite &Out;
  const Program &P;
  const Kernel &K;
  ArrayRef<const LoopPlan *> Joined;
  const LoopPlan &Loop;
  bool IsWhole;
  const Uses &Used;
  Sharing Result;
};

} // namespace

StringRef whyNotCanonical(const Program &P, const CountedLoop &Loop) {
  QualType Index = Loop.Index->getType(), Compared = Loop.Bound->getType();
  std::optional<int64_t> Step = Loop.Step ? valueOf(P, Loop.Step) : 1;
  if (!Index->isIntegerType() && !Index->isPointerType())
    return "its index is no plain integer or pointer";
  if (Index->isEnumeralType() || Index.isVolatileQualified() ||
      (isa<DeclStmt>(Loop.For->getInit()) &&
       Loop.Index->getInitStyle() != VarDecl::CInit) ||
      isa<CXXConstructExpr, InitListExpr>(Loop.First))
    return "OpenMP does not take that form of index";
  if (Loop.Comparison == BO_NE && (Step != 1 || Loop.Step))
    return "OpenMP counts a loop with '!=' only in steps of one";
  bool Rises = Loop.Comparison == BO_LT || Loop.Comparison == BO_LE;
  if (Step && Loop.Comparison != BO_NE &&
      (*Step == 0 || ((*Step > 0) != Loop.Subtracts) != Rises))
    return "its index steps away from its bound";
  if (!Step && Loop.Step->getType()->isUnsignedIntegerType() &&
      Rises == Loop.Subtracts)
    return "its index may wrap around";
  if (Index->isPointerType())
    return "";
  if (!Compared->isIntegerType())
    return "its bound is no integer";
  // An index that counts up to a bound of its own type would have to pass the
  // end of the type to wrap. One that is compared as unsigned must not start
  // below zero.
  bool IsOrdinary =
      Rises && Step && *Step < (1 << 16) &&
      P.Context.getIntWidth(Index) >= 32 &&
      Index->isUnsignedIntegerType() == Compared->isUnsignedIntegerType();
  if (Index->isSignedIntegerType() && Compared->isUnsignedIntegerType() &&
      valueOf(P, Loop.First).value_or(0) < 0)
    return "its index is compared as unsigned";
  if (Step && std::abs(*Step) >= (1 << 16))
    return "OpenMP's count of its iterations may overflow";
  if (!Step && Index->isSignedIntegerType() &&
      P.Context.getIntWidth(Index) >= 64 && !variableOf(Loop.Step))
    return "OpenMP's count of its iterations may overflow";
  return indexMayWrap(P.Context, Loop) && !IsOrdinary
             ? "its index may wrap around"
             : "";
}

Sharing shareLoop(Rewrite &Out, const Kernel &K,
                  ArrayRef<const LoopPlan *> Joined, Extent Covers) {
  return Sharer(Out, K, Joined, Covers).run();
}

std::string whyNotReduced(Rewrite &Out, const Reduction &Data) {
  std::string Name =
      Data.Ref ? Data.Ref->Text : Data.Variable->getNameAsString();
  QualType Element = Data.type();
  if (Data.Ref && !Data.Ref->Dimensions.empty()) {
    if (!sectionOf(Out, *Data.Ref).isContiguous())
      return fmt::format("OpenMP cannot reduce '{}', which has gaps", Name);
    Element = QualType(Element->getPointeeOrArrayElementType(), 0);
  }
  Element = Out.P.Context.getBaseElementType(Element);
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  bool IsComplexSum = Class && Class->isInStdNamespace() &&
                      Class->getName() == "complex" &&
                      Data.Operator == ReductionOperator::Add;
  if (!Data.Variable && !isMemberOfThis(Data.Ref->Base.Value))
    return fmt::format("OpenMP cannot reduce the member '{}'", Name);
  if (!Element->isArithmeticType() && !IsComplexSum)
    return fmt::format("OpenMP has no reduction for the type of '{}'", Name);
  return "";
}

void addReduction(Rewrite &Out, const Kernel &K, const Reduction &Data,
                  Pragma &Directive) {
  if (std::string Why = whyNotReduced(Out, Data); !Why.empty())
    Out.decline(Why, "reduce plain variables, and add them to it afterwards");
  Directive.list(fmt::format("reduction({}: ", reductionOperator(Out, K, Data)),
                 !Data.Ref ? Data.Variable->getNameAsString()
                 : Data.Ref->Dimensions.empty()
                     ? Out.text(Data.Ref->Base.Value)
                     : sectionOf(Out, *Data.Ref).str());
}

bool isMappedFor(const Kernel &K, const VarDecl *Variable) {
  return llvm::any_of(K.Captures, [&](const Capture &C) {
    return C.Variable == Variable &&
           (C.Kind == CaptureKind::Object || C.Kind == CaptureKind::Read);
  });
}

} // namespace offloadcc::migrate
