#include "MarkedAccesses.h"
#include "Calls.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/check.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace offloadcc::check {

static void forEachMarker(Module &M, StringRef Marker,
                          function_ref<void(CallInst &, StringRef)> Visit) {
  Function *Callee = M.getFunction(Marker);
  while (Callee && !Callee->use_empty()) {
    auto *Call = cast<CallInst>(Callee->user_back());
    StringRef Name;
    getConstantStringInfo(Call->getArgOperand(1), Name);
    Visit(*Call, Name);
    Call->eraseFromParent();
  }
}

MarkedAccesses takeMarkers(Module &M) {
  MarkedAccesses Found;
  forEachMarker(M, NameMarker, [&](CallInst &Call, StringRef Name) {
    // The front end may have dropped the access, as it does an unused load.
    Instruction *Step = Call.getNextNode();
    while (Step && !Step->mayReadOrWriteMemory())
      Step = Step->getNextNode();
    Value *Address = isa_and_nonnull<AtomicRMWInst, AtomicCmpXchgInst>(Step)
                         ? Step->getOperand(0)
                     : Step ? getLoadStorePointerOperand(Step)
                            : nullptr;
    if (Address == Call.getArgOperand(0))
      Found[Step] = Name;
  });
  forEachMarker(M, ArrayMarker, [&](CallInst &Call, StringRef Name) {
    IRBuilder<> Builder(&Call);
    bool Writes = !cast<ConstantInt>(Call.getArgOperand(2))->isZero();
    Function *Hook =
        emitCall(Builder, HostPrefix + "array",
                 {Call.getArgOperand(0),
                  siteAt(Builder, Name,
                         OFFLOADCC_ACCESS_DESCRIBED |
                             (Writes ? OFFLOADCC_ACCESS_WRITES : 0))})
            ->getCalledFunction();
    Hook->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() |
                           MemoryEffects::readOnly());
  });
  return Found;
}

} // namespace offloadcc::check
