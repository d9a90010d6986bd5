// Each private scalar gets a flag that its stores set and its loads test. Where
// a store always comes first, the optimiser removes both.
#include "Calls.h"
#include "RaceMarkers.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::check {
namespace {

/// Whether nothing but plain loads and stores uses \p Variable.
bool isOnlyLoadedAndStored(const AllocaInst &Variable) {
  return all_of(Variable.uses(), [](const Use &U) {
    const User *By = U.getUser();
    return isa<LoadInst, LifetimeIntrinsic>(By) || isMarker(*By, "local") ||
           isMarker(*By, "unset_scalar") ||
           (isa<StoreInst>(By) &&
            U.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

/// Clang calls OpenMP's private copies artificial. Its own variables have a dot
/// in their names, and the copies of other clauses are stored to at once.
bool isOpenMpPrivate(const DILocalVariable &Variable) {
  return Variable.isArtificial() && !Variable.isParameter() &&
         !Variable.getName().contains('.') &&
         !Variable.getName().starts_with("__") &&
         Variable.getScope()->getSubprogram()->getName().contains(
             ".omp_outlined");
}

/// \p Variable has no value at \p Start.
void checkReads(AllocaInst &Variable, Instruction &Start,
                const SourceNames &Names) {
  if (!Variable.isStaticAlloca() || !isOnlyLoadedAndStored(Variable))
    return;
  IRBuilder<> Builder(&Variable);
  Value *IsSet = Builder.CreateAlloca(Builder.getInt1Ty());
  Builder.SetInsertPoint(&Start);
  Builder.CreateStore(Builder.getFalse(), IsSet);
  for (User *By : SmallVector<User *>(Variable.users())) {
    auto *Step = cast<Instruction>(By);
    Builder.SetInsertPoint(Step);
    if (isa<StoreInst>(Step)) {
      Builder.CreateStore(Builder.getTrue(), IsSet);
    } else if (isa<LoadInst>(Step)) {
      Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
          Builder.CreateNot(Builder.CreateLoad(Builder.getInt1Ty(), IsSet)),
          Step->getIterator(), /*Unreachable=*/false));
      Builder.SetCurrentDebugLocation(Step->getDebugLoc());
      emitCall(Builder, HostPrefix + "unset",
               {siteAt(Builder, Names.pathTo(&Variable), 0)});
    }
  }
}

} // namespace

void checkPrivateScalars(Function &F, const SourceNames &Names) {
  SmallVector<Instruction *> Markers;
  SmallVector<AllocaInst *> OfOpenMp;
  for (Instruction &Step : instructions(F))
    if (isMarker(Step, "unset_scalar"))
      Markers.push_back(&Step);
    else if (const DILocalVariable *Variable = Names.variableAt(&Step);
             Variable && isOpenMpPrivate(*Variable))
      OfOpenMp.push_back(cast<AllocaInst>(&Step));
  for (Instruction *Marker : Markers) {
    if (auto *Variable = dyn_cast<AllocaInst>(Marker->getOperand(0)))
      checkReads(*Variable, *Marker, Names);
    Marker->eraseFromParent();
  }
  for (AllocaInst *Variable : OfOpenMp)
    checkReads(*Variable, *F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
               Names);
}

} // namespace offloadcc::check
