#include "LaneEffects.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/Uses.h"

using namespace clang;

namespace offloadcc {
namespace {

bool isPlainLocal(const VarDecl *Variable) {
  return Variable && Variable->hasLocalStorage() &&
         !Variable->getType()->isReferenceType();
}

bool isSection(const Private *Data) {
  return Data && Data->isArray() && !Data->type()->isArrayType();
}

} // namespace

const Private *LaneEffects::privateFor(const Use &U) const {
  auto [Known, IsNew] = Copies.try_emplace(U.Where);
  if (IsNew)
    Known->second = K.privateFor(P, U);
  return Known->second;
}

bool LaneEffects::isPartialResult(const Use &U) const {
  const Private *Data = privateFor(U);
  return llvm::any_of(K.Reductions,
                      [&](const Private &Each) { return &Each == Data; });
}

bool LaneEffects::isPerLane(const Use &U) const {
  if (K.Gpu.GangArrays.contains(U.Variable))
    return false;
  if (privateFor(U))
    return !isPartialResult(U);
  if (!U.Variable)
    return false;
  if (K.declares(U.Variable))
    return isPlainLocal(U.Variable);
  return llvm::any_of(K.Captures, [&](const Capture &Each) {
    return Each.Variable == U.Variable && Each.Form != Capture::InPlace;
  });
}

bool LaneEffects::isPerLaneIn(const VarDecl *Variable, const Stmt *S) const {
  const Uses &Inside = collectUses(P, S);
  return llvm::all_of(Inside.of(Variable),
                      [&](const Use &U) { return isPerLane(U); });
}

bool LaneEffects::endsWith(const Use &U, const Stmt *S,
                           const Uses &Inside) const {
  const Private *Data = privateFor(U);
  if (Inside.Declared.contains(U.Variable) || !Data)
    return Inside.Declared.contains(U.Variable);
  TokenRange Text = P.Tokens.statement(S);
  return llvm::any_of(K.Loops, [&](const LoopPlan &Loop) {
    return Text.contains(P.Tokens.statement(Loop.Loop).First) &&
           llvm::any_of(Loop.Privates,
                        [&](const Private &Each) { return &Each == Data; });
  });
}

bool LaneEffects::isUsedOnlyIn(const VarDecl *Variable,
                               const Uses &Inside) const {
  return Variable && llvm::range_size(Inside.of(Variable)) ==
                         llvm::range_size(K.Used.of(Variable));
}

std::vector<Use> LaneEffects::privateWrites(const Stmt *S,
                                            const Uses &Inside) const {
  std::vector<Use> Found;
  auto Consider = [&](const Use &U) {
    if (isPerLane(U) && !endsWith(U, S, Inside))
      Found.push_back(U);
  };
  for (const Use &U : llvm::concat<const Use>(Inside.Variables, Inside.Members))
    if (U.How == Effect::Write)
      Consider(U);
  // Whatever a pointer can lead to may be written anywhere.
  if (!Pointed) {
    Pointed.emplace();
    for (const Use &U :
         llvm::concat<const Use>(K.Used.Variables, K.Used.Members))
      if ((U.How == Effect::Escape || isSection(privateFor(U))) && isPerLane(U))
        Pointed->push_back(U);
  }
  for (const Use &U : *Pointed)
    if (!U.Variable || !K.declares(U.Variable) || isInScope(U.Variable, S))
      Consider(U);
  return Found;
}

bool LaneEffects::isDeadAfter(const Use &U, const Stmt *S) const {
  if (U.How != Effect::Write || !U.Variable ||
      !objectType(U.Variable)->isScalarType())
    return false;
  auto [Known, IsNew] = Dead.try_emplace({U.Variable, S});
  if (IsNew)
    Known->second = !isLiveAfter(P, U.Variable, S, K.Region->Function);
  return Known->second;
}

bool LaneEffects::canRepeat(const Stmt *S) const {
  const Uses &Inside = collectUses(P, S);
  return llvm::none_of(
             llvm::concat<const Use>(Inside.Variables, Inside.Members),
             [&](const Use &U) { return isPartialResult(U); }) &&
         writesOnly(P, Inside, [&](const Expr &Name) {
           return variableOf(&Name) &&
                  isPerLane({&Name, variableOf(&Name), Effect::Write});
         });
}

bool LaneEffects::canDelegate(const Stmt *S) const {
  return !isa<DeclStmt>(S) && !jumpsOf(P, S).certain() &&
         llvm::all_of(privateWrites(S, collectUses(P, S)),
                      [&](const Use &U) { return isDeadAfter(U, S); });
}

std::vector<Reduction> LaneEffects::laneReductions(const LoopPlan &Loop) const {
  const Uses &Inside = collectUses(P, Loop.Loop);
  std::vector<Reduction> Found;
  for (const Reduction &Reduced : Loop.Reductions)
    if (llvm::any_of(llvm::concat<const Use>(Inside.Variables, Inside.Members),
                     [&](const Use &U) {
                       return Reduced.isNamedBy(U) && !isPartialResult(U);
                     }))
      Found.push_back(Reduced);
  return Found;
}

bool LaneEffects::canShare(const LoopPlan &Loop) const {
  const Uses &Inside = collectUses(P, Loop.Loop);
  std::vector<Reduction> Combined = laneReductions(Loop);
  for (const Reduction &Reduced : Combined)
    if (!Reduced.Variable || Reduced.isArray() ||
        !Reduced.type()->isArithmeticType() ||
        !isPerLane(*Inside.of(Reduced.Variable).begin()))
      return false;

  // An inner loop's reduction goes straight into its data, which one gang may
  // have to itself.
  for (const Construct *Inner : Inside.Constructs)
    for (const Clause &C : Inner->all(ClauseKind::Reduction))
      for (const DataRef &Ref : C.Refs) {
        Private Data{variableOf(Ref.Base.Value), &Ref};
        if (llvm::any_of(
                llvm::concat<const Use>(Inside.Variables, Inside.Members),
                [&](const Use &U) {
                  return Data.isNamedBy(U) && !isPerLane(U) &&
                         !isPartialResult(U) &&
                         (!Loop.Levels || !Data.isArray());
                }))
          return false;
      }

  std::vector<const VarDecl *> Temporaries =
      classifyScalars(P, Loop.Nest.front(), K.Region->Function).Private;
  // No gang can count on which of a gang loop's iterations it has run.
  bool IsOnceForAll = Loop.Levels && !isInsideLoop(Loop.Loop);
  return llvm::all_of(privateWrites(Loop.Loop, Inside), [&](const Use &U) {
    auto IsIndex = [&](const CountedLoop &Counted) {
      return Counted.Index == U.Variable;
    };
    auto Names = [&](const Reduction &Reduced) { return Reduced.isNamedBy(U); };
    if (llvm::any_of(Loop.Nest, IsIndex) || llvm::any_of(Combined, Names))
      return true;
    bool IsTemporary =
        U.How == Effect::Write && llvm::is_contained(Temporaries, U.Variable);
    return (IsOnceForAll || IsTemporary) &&
           (isUsedOnlyIn(U.Variable, Inside) || isDeadAfter(U, Loop.Loop));
  });
}

bool LaneEffects::readsShared(const Stmt *S) const {
  const Uses &Inside = collectUses(P, S);
  return Inside.ReadsMemory || Inside.hasOpaqueCall() ||
         llvm::any_of(Inside.Variables, [&](const Use &U) {
           return !isPerLane(U) && !objectType(U.Variable).isConstQualified();
         });
}

bool LaneEffects::isInScope(const VarDecl *Variable, const Stmt *S) const {
  return llvm::any_of(
      localDeclarations(P, S, K.Region->Function),
      [&](const NamedDecl *D) { return D->getCanonicalDecl() == Variable; });
}

bool LaneEffects::isInsideLoop(const Stmt *S) const {
  while ((S = P.parent(S, K.Region->Function)) && S != K.Region->Marker)
    if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S) &&
        K.Tokens.contains(P.Tokens.statement(S).First))
      return true;
  return false;
}

} // namespace offloadcc
