#include "PrivateArrays.h"
#include "Iteration.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

using Pointers = SmallSetVector<const Value *, 16>;

Pointers derivedPointers(const AllocaInst &Array) {
  Pointers Found;
  Found.insert(&Array);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const User *By : Found[Next]->users())
      if (isa<GetElementPtrInst, PHINode, SelectInst>(By))
        Found.insert(By);
  return Found;
}

/// Whether \p By means the same when all of \p Own are spread out alike.
bool survivesInterleaving(const Instruction &By, const Pointers &Own,
                          unsigned Size) {
  if (const auto *Store = dyn_cast<StoreInst>(&By);
      Store && Own.contains(Store->getValueOperand()))
    return false;
  // An aligned access cannot straddle two elements.
  if (isa<LoadInst, StoreInst>(By))
    return getLoadStoreAlignment(&By) >= Size;
  return isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst>(By) &&
         all_of(By.operand_values(), [&](const Value *Each) {
           return !Each->getType()->isPointerTy() || Own.contains(Each);
         });
}

} // namespace

std::optional<unsigned> sizeOfAccesses(const AllocaInst &Array) {
  std::optional<unsigned> Agreed;
  for (const Value *Pointer : derivedPointers(Array))
    for (const User *By : Pointer->users()) {
      if (!isa<LoadInst, StoreInst>(By))
        continue;
      unsigned Size =
          Array.getDataLayout().getTypeStoreSize(getLoadStoreType(By));
      if (Agreed.value_or(Size) != Size || !isPowerOf2_32(Size))
        return std::nullopt;
      Agreed = Size;
    }
  return Agreed;
}

uint64_t laneSize(const AllocaInst &Array) {
  return alignTo(*Array.getAllocationSize(Array.getDataLayout()),
                 Array.getAlign());
}

DenseSet<const Value *> findInterleavedPointers(const Iteration &It) {
  DenseSet<const Value *> Found;
  for (unsigned Index = 0; Index < It.Carried.size(); ++Index)
    Found.insert(It.carriedPointer(Index));
  for (const Instruction &Step : It.Body->getEntryBlock()) {
    const auto *Array = dyn_cast<AllocaInst>(&Step);
    std::optional<unsigned> Size =
        Array ? sizeOfAccesses(*Array) : std::nullopt;
    if (!Size || Array->getAlign() < *Size)
      continue;
    Pointers Own = derivedPointers(*Array);
    if (all_of(Own, [&](const Value *Pointer) {
          return all_of(Pointer->users(), [&](const User *By) {
            return survivesInterleaving(*cast<Instruction>(By), Own, *Size);
          });
        }))
      Found.insert_range(Own);
  }
  return Found;
}

} // namespace offloadcc::image
