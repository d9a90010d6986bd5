// Finds the pointers and arrays that no other name in a kernel overlaps where
// either is written. A GPU then reads them through its read-only cache, and
// keeps an element in a register across a loop.
#include "Planning.h"
#include "offloadcc/Analysis/Symbolic/Aliasing.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Each is compared with every other.
constexpr size_t MostNames = 64;

/// Whether the kernel reaches the device's memory only by way of its captures.
bool isClosed(const Program &P, const Kernel &K) {
  auto MakesPointer = [](const Stmt *S) {
    const auto *Cast = dyn_cast<CastExpr>(S);
    return Cast && Cast->getCastKind() == CK_IntegralToPointer;
  };
  auto IsKnown = [&](const Use &U) {
    QualType Type = objectType(U.Variable);
    if (K.declares(U.Variable))
      return U.Variable->hasLocalStorage();
    // A LEO region names the device's globals directly.
    if (K.Region->isLEO() && U.Variable->hasGlobalStorage())
      return needsNoCapture(P, U);
    return !mayHoldAddress(isDataPointer(Type) ? Type->getPointeeType() : Type);
  };
  return !K.Used.hasOpaqueCall() && K.Used.This.empty() &&
         llvm::all_of(K.Used.Variables, IsKnown) &&
         llvm::none_of(K.Captures,
                       [](const Capture &C) {
                         return isDataPointer(objectType(C.Variable)) &&
                                C.Form != Capture::Value;
                       }) &&
         llvm::none_of(K.Statements, [&](const Stmt *S) {
           return llvm::any_of(statementsIn(P, S), MakesPointer);
         });
}

/// Whether one thread may read what another has written. The optimiser takes
/// the target of a `restrict` pointer not to change behind a barrier.
bool threadsCommunicate(const Program &P, const Kernel &K) {
  if (K.Region->isLEO())
    return llvm::count_if(statementsIn(P, K.Region->Body), [](const Stmt *S) {
             return isa<OMPExecutableDirective>(S);
           }) > 1;
  return !K.Delegated.empty() ||
         llvm::any_of(K.Loops, std::mem_fn(&LoopPlan::WaitsForLanes)) ||
         llvm::any_of(K.Used.Constructs, [](const Construct *Inner) {
           return Inner->Kind == DirectiveKind::Atomic;
         });
}

} // namespace

void findRestrictedCaptures(const Program &P, Kernel &K) {
  if (!(K.Levels & Vector || K.Gpu.IsOneLoop) || P.HasDevicePass ||
      !isClosed(P, K))
    return;
  // Each name for memory, and whether the kernel may write there by it.
  llvm::MapVector<Capture *, bool> Names;
  for (Capture &C : K.Captures)
    if (isDataPointer(objectType(C.Variable)))
      Names[&C] = llvm::any_of(K.Used.of(C.Variable), [](const Use &U) {
        return U.mayWriteTarget() || U.takesAddress();
      });
    else if (C.Form == Capture::InPlace)
      Names[&C] = K.Used.mayWrite(C.Variable);
  if (Names.size() > MostNames)
    return;

  bool Communicates = threadsCommunicate(P, K);
  // A reduction's result is stored by a slot of its own.
  bool StoresResults = llvm::any_of(K.Reductions, [&](const Reduction &Data) {
    return !Data.Variable || Data.isArray() ||
           mayBeAliased(P, Data.Variable, K.Region->Function) ||
           llvm::any_of(K.Captures, [&](const Capture &C) {
             return C.Variable == Data.Variable;
           });
  });
  if (StoresResults)
    return;
  const Aliasing &Aliases = aliasingIn(P, K.Region->Function);
  for (auto [C, IsWritten] : Names)
    C->IsRestricted =
        !(IsWritten && Communicates) &&
        llvm::all_of(Names, [&](const auto &Other) {
          return Other.first == C || (!IsWritten && !Other.second) ||
                 Aliases.areApart(C->Variable, Other.first->Variable);
        });
}

} // namespace offloadcc
