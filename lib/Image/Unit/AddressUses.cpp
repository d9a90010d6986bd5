#include "AddressUses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

bool isOnlyLoadedAndStored(const AllocaInst &Local) {
  return all_of(Local.uses(), [](const Use &U) {
    const auto *By = cast<Instruction>(U.getUser());
    return isa<LoadInst>(By) || By->isLifetimeStartOrEnd() ||
           (isa<StoreInst>(By) &&
            U.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

/// The checker's calls and the optimiser's hints.
bool ignoresArguments(const Function &Callee) {
  return Callee.getName().starts_with("offloadcc_check_") ||
         Callee.getName().starts_with("offloadcc_race_") ||
         is_contained({Intrinsic::invariant_start, Intrinsic::prefetch,
                       Intrinsic::objectsize},
                      Callee.getIntrinsicID());
}

bool onlyReadsArguments(const Function &Callee) {
  return Callee.onlyReadsMemory() ||
         is_contained({"printf", "fprintf", "__printf_chk", "__fprintf_chk",
                       "puts", "fputs", "fwrite", "write", "fopen"},
                      Callee.getName());
}

class Follower {
public:
  AddressUses run(const Use &First) {
    constexpr size_t MaxUses = 2000;
    Seen.insert(&First);
    for (size_t Next = 0; Next < Seen.size() && Next < MaxUses; ++Next)
      visit(*Seen[Next]);
    Found.Escapes |= Seen.size() > MaxUses;
    return Found;
  }

private:
  void follow(const Value &Address) {
    Seen.insert_range(make_pointer_range(Address.uses()));
  }

  void visit(const Use &U) {
    const User *By = U.getUser();
    if (isa<GEPOperator, PHINode, SelectInst>(By)) {
      follow(*By);
    } else if (isa<LoadInst>(By)) {
      Found.Reads = true;
      Found.LoadsPointer |= By->getType()->isPointerTy();
    } else if (const auto *Store = dyn_cast<StoreInst>(By)) {
      visitStore(*Store, U);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(By) &&
               U.getOperandNo() == 0) {
      Found.Reads = Found.Writes = true;
    } else if (const auto *Call = dyn_cast<CallBase>(By);
               Call && Call->isArgOperand(&U)) {
      visitArgument(*Call, U.getOperandNo());
    } else if (!isa<ICmpInst>(By)) {
      Found.Escapes = true;
    }
  }

  void visitStore(const StoreInst &Store, const Use &U) {
    const auto *Local = dyn_cast<AllocaInst>(Store.getPointerOperand());
    if (U.getOperandNo() == StoreInst::getPointerOperandIndex()) {
      Found.Writes = true;
    } else if (Local && isOnlyLoadedAndStored(*Local)) {
      for (const User *Read : Local->users())
        if (isa<LoadInst>(Read))
          follow(*Read);
    } else {
      Found.Escapes = true;
    }
  }

  void visitArgument(const CallBase &Call, unsigned Index) {
    const Function *Callee = Call.getCalledFunction();
    if (isa<MemIntrinsic>(Call))
      (Index == 0 ? Found.Writes : Found.Reads) = true;
    else if (!Callee)
      Found.Escapes = true;
    else if (Call.isByValArgument(Index) ||
             (Callee->isDeclaration() && onlyReadsArguments(*Callee)))
      Found.Reads = true;
    else if (!Callee->isDeclaration() && Index < Callee->arg_size())
      follow(*Callee->getArg(Index));
    else if (!ignoresArguments(*Callee))
      Found.Lends = true;
  }

  SetVector<const Use *> Seen;
  AddressUses Found;
};

} // namespace

AddressUses followAddress(const Use &First) { return Follower().run(First); }

} // namespace offloadcc::image
