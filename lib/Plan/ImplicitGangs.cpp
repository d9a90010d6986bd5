// Whether loops that do not say `gang` can be shared among gangs all the same.
// Their author mostly expects each loop to see the results of the last.
#include "Scheduling.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"

using namespace clang;

namespace offloadcc {
namespace {

/// A shared loop, or a statement that every gang runs.
struct Part {
  const Uses *Used;
  const LoopPlan *Loop;
};

class GangTester {
public:
  GangTester(const Program &P, const Kernel &K, ArrayRef<LoopPlan *> Loops)
      : P(P), K(K), Loops(Loops) {}

  bool run() {
    if (!llvm::all_of(K.Statements, [&](const Stmt *S) { return add(S); }))
      return false;
    for (const Part &Writer : Parts)
      for (const Part &Other : Parts)
        if (Writer.Loop && &Other != &Writer && !areExclusive(Writer, Other) &&
            feeds(Writer, Other))
          return false;
    return true;
  }

private:
  /// False if the gangs cannot all run what \p S has outside the shared loops.
  bool add(const Stmt *S) {
    if (!S)
      return true;
    const Uses &Used = collectUses(P, S);
    for (const LoopPlan *Loop : Loops)
      if (Loop->Loop == P.unwrap(S)) {
        Parts.push_back({&Used, Loop});
        return true;
      }
    if (isa<CompoundStmt, IfStmt>(S))
      return llvm::all_of(S->children(),
                          [&](const Stmt *Child) { return add(Child); });
    Parts.push_back({&Used, nullptr});
    return !Used.WritesMemory && !Used.hasOpaqueCall() &&
           Used.Constructs.empty() &&
           llvm::none_of(Used.Variables, [&](const Use &U) {
             return U.mayWrite() && !K.declares(U.Variable) &&
                    (isSharedByGangs(P, K, U.Variable) ||
                     !objectType(U.Variable)->isScalarType());
           });
  }

  /// Whether the two are in different arms of one `if`.
  bool areExclusive(const Part &A, const Part &B) const {
    if (!B.Loop)
      return false;
    unsigned Place = P.Tokens.statement(B.Loop->Loop).First;
    const Stmt *Holder = A.Loop->Loop;
    while (Holder && !P.Tokens.statement(Holder).contains(Place))
      Holder = P.parent(Holder, K.Region->Function);
    return isa_and_nonnull<IfStmt>(Holder);
  }

  /// Whether each gang has the same iterations of both.
  static bool runAlike(const LoopPlan &A, const LoopPlan &B) {
    if (A.Nest.size() != 1 || B.Nest.size() != 1)
      return false;
    const CountedLoop &First = A.Nest[0], &Second = B.Nest[0];
    return First.Comparison == Second.Comparison &&
           First.Subtracts == Second.Subtracts && !First.Step && !Second.Step &&
           isSameExpression(First.First, Second.First) &&
           isSameExpression(First.Bound, Second.Bound);
  }

  /// Whether \p Code names \p Data only as `Data[index]`.
  bool keepsToIndex(const Part &Code, const Use &Data) const {
    size_t Subscripted = 0;
    forEachStatement(P, Code.Loop->Loop, [&](const Stmt *S) {
      const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
      Subscripted += Element &&
                     variableOf(Element->getBase()) == Data.Variable &&
                     variableOf(Element->getIdx()) == Code.Loop->Nest[0].Index;
    });
    return Data.Variable &&
           Subscripted == llvm::range_size(Code.Used->of(Data.Variable));
  }

  /// Whether \p Other may need what another gang does in \p Writer, or may read
  /// what that has changed already.
  bool feeds(const Part &Writer, const Part &Other) const {
    auto All = [](const Part &Code) {
      return llvm::concat<const Use>(Code.Used->Variables, Code.Used->Members);
    };
    for (const Reduction &Reduced : Writer.Loop->Reductions) {
      // Two loops may add to one result that neither looks at.
      bool AddsToo =
          Other.Loop && !(Reduced.Variable && K.declares(Reduced.Variable)) &&
          llvm::any_of(Other.Loop->Reductions, [&](const Reduction &Next) {
            return Next.isSameAs(Reduced) && Next.Operator == Reduced.Operator;
          });
      if (!AddsToo && llvm::any_of(All(Other), [&](const Use &U) {
            return Reduced.isNamedBy(U);
          }))
        return true;
    }
    return llvm::any_of(All(Writer), [&](const Use &Written) {
      return changesSharedData(Writer, Written) &&
             llvm::any_of(All(Other),
                          [&](const Use &U) {
                            return Written.Variable
                                       ? U.Variable == Written.Variable
                                       : U.Where && isSameExpression(
                                                        U.Where, Written.Where);
                          }) &&
             !(Other.Loop && runAlike(*Writer.Loop, *Other.Loop) &&
               !changesBounds(*Writer.Loop) && keepsToIndex(Writer, Written) &&
               keepsToIndex(Other, Written));
    });
  }

  bool changesBounds(const LoopPlan &Loop) const {
    return llvm::any_of(
        collectUses(P, {Loop.Nest[0].First, Loop.Nest[0].Bound}).Variables,
        [&](const Use &U) { return K.Used.Changed.contains(U.Variable); });
  }

  bool changesSharedData(const Part &Writer, const Use &U) const {
    if (!U.Where || K.privateFor(P, U) ||
        llvm::any_of(Writer.Loop->Reductions,
                     [&](const Reduction &Data) { return Data.isNamedBy(U); }))
      return false;
    QualType Type = U.Where->getType();
    if (Type->isPointerType())
      return U.mayWriteTarget() && !U.AsConst;
    if (!U.mayWrite() || U.AsConst)
      return false;
    // A scalar that a gang has to itself matters only if a value passes on.
    return !U.Variable || !Type->isScalarType() ||
           isSharedByGangs(P, K, U.Variable) ||
           (K.declares(U.Variable) &&
            isLiveAfter(P, U.Variable, Writer.Loop->Loop, K.Region->Function));
  }

  const Program &P;
  const Kernel &K;
  ArrayRef<LoopPlan *> Loops;
  std::vector<Part> Parts;
};

} // namespace

bool gangsCanShare(const Program &P, const Kernel &K,
                   ArrayRef<LoopPlan *> Loops) {
  return GangTester(P, K, Loops).run();
}

} // namespace offloadcc
