// A LEO region that is one `omp parallel for` needs no leader and no team.
// Every thread reads the captures for itself and runs its share of the loop.
// The variables that the kernel would write back are used where they lie.
#include "Steps.h"
#include "offloadcc/abi.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

/// Each thread has its own copy of what the kernel does not write back.
constexpr uint64_t LargestCopy = 256;

/// Whether the only OpenMP in \p Body is a loop that needs no barrier.
bool onlySharesLoop(Function &Body) {
  auto IsAllowed = [](StringRef Callee) {
    return Callee.starts_with("__kmpc_for_static_") ||
           Callee.starts_with("__kmpc_dispatch_") ||
           Callee == "__kmpc_end_reduce_nowait";
  };
  Reachability Reached(Body);
  for (Function *F : Reached.functions())
    for (Instruction &Step : instructions(*F)) {
      StringRef Callee = calleeName(Step);
      bool NeedsNoTeam =
          is_contained({"__kmpc_global_thread_num", "__kmpc_critical",
                        "__kmpc_end_critical"},
                       Callee);
      bool NeedsTeam = Callee.starts_with("__kmpc_") ||
                       Callee.starts_with("omp_") ||
                       Callee == (LibraryPrefix + "fork").str();
      if (NeedsTeam && !NeedsNoTeam && !(isOutlined(*F) && IsAllowed(Callee)))
        return false;
    }
  return true;
}

/// What a kernel does around its one construct.
struct Surroundings {
  /// The instructions that set each local.
  DenseMap<const Value *, SmallVector<Instruction *, 1>> Writes;
  std::vector<MemCpyInst *> WriteBacks;
};

/// Nothing if the kernel has an effect that each thread would repeat.
std::optional<Surroundings> findSurroundings(CallInst &Fork) {
  Surroundings Found;
  for (Instruction &Step : instructions(*Fork.getFunction())) {
    auto *Copy = dyn_cast<MemCpyInst>(&Step);
    Value *Target = Copy                   ? Copy->getRawDest()
                    : isa<StoreInst>(Step) ? Step.getOperand(1)
                                           : nullptr;
    StringRef Callee = calleeName(Step);
    if (Target && isa<AllocaInst>(getUnderlyingObject(Target)))
      Found.Writes[getUnderlyingObject(Target)].push_back(&Step);
    else if (Copy && slotOf(*Target) &&
             isa<AllocaInst>(getUnderlyingObject(Copy->getSource())))
      Found.WriteBacks.push_back(Copy);
    else if (Step.mayWriteToMemory() && &Step != &Fork &&
             !Step.isLifetimeStartOrEnd() &&
             Callee != "__kmpc_global_thread_num" &&
             !Callee.starts_with(LibraryPrefix))
      return std::nullopt;
  }
  auto Copied = Found.Writes;
  for (MemCpyInst *Copy : Found.WriteBacks) {
    const Value *Local = getUnderlyingObject(Copy->getSource());
    if (Found.Writes.lookup(Local).size() != 1)
      return std::nullopt;
    Copied.erase(Local);
  }
  for (const Value *Local : make_first_range(Copied))
    if (std::optional<TypeSize> Size =
            cast<AllocaInst>(Local)->getAllocationSize(Fork.getDataLayout());
        !Size || *Size > LargestCopy)
      return std::nullopt;
  return Found;
}

void useInPlace(MemCpyInst &WriteBack, const Surroundings &Around) {
  auto *Local = cast<AllocaInst>(getUnderlyingObject(WriteBack.getSource()));
  IRBuilder<> Builder(Local);
  Value *Original = Builder.CreateLoad(
      Builder.getPtrTy(),
      Builder.CreateConstInBoundsGEP1_64(
          Builder.getInt8Ty(), Local->getFunction()->getArg(0),
          *slotOf(*WriteBack.getRawDest()) * sizeof(offloadcc_arg)));
  Around.Writes.lookup(Local).front()->eraseFromParent();
  WriteBack.eraseFromParent();
  for (User *By : make_early_inc_range(Local->users()))
    if (cast<Instruction>(By)->isLifetimeStartOrEnd())
      cast<Instruction>(By)->eraseFromParent();
  Local->replaceAllUsesWith(Original);
  Local->eraseFromParent();
}

} // namespace

bool runWithoutTeam(CallInst &Fork) {
  Function &Kernel = *Fork.getFunction();
  Function &Body = *cast<Function>(Fork.getArgOperand(2));
  if (!findPrimitive(Kernel, "is_one_loop") || !onlySharesLoop(Body))
    return false;
  promoteLocals(Kernel);
  std::optional<Surroundings> Around = findSurroundings(Fork);
  if (!Around)
    return false;
  for (MemCpyInst *WriteBack : Around->WriteBacks)
    useInPlace(*WriteBack, *Around);

  // The body starts with two pointers to thread numbers, which nothing uses.
  IRBuilder<> Builder(&Kernel.getEntryBlock().front());
  Value *Number = Builder.CreateAlloca(Builder.getInt32Ty());
  Builder.SetInsertPoint(&Fork);
  Builder.CreateStore(Builder.getInt32(0), Number);
  SmallVector<Value *> Args = {Number, Number};
  append_range(Args, drop_begin(Fork.args(), 3));
  Builder.CreateCall(&Body, Args);
  Fork.eraseFromParent();

  Reachability Reached(Body);
  for (Function *F : Reached.functions())
    if (isOutlined(*F))
      F->addFnAttr(Attribute::AlwaysInline);
  Kernel.addFnAttr(OneLoopAttribute);
  return true;
}

} // namespace offloadcc::image::gpu
