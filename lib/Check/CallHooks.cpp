#include "CallHooks.h"
#include "Calls.h"
#include "offloadcc/abi.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::check {
namespace {

/// Clang calls `object->f()` as `(*object)[slot](object)`. A result in memory
/// comes before the object.
void announceVirtualCall(CallBase &Call, const SourceNames &Names) {
  auto *Target = dyn_cast<LoadInst>(Call.getCalledOperand());
  auto *Table =
      Target ? dyn_cast<LoadInst>(
                   Target->getPointerOperand()->stripInBoundsConstantOffsets())
             : nullptr;
  unsigned This = Call.hasStructRetAttr();
  // Only `this` is dereferenceable, unlike the first argument in C's idiom.
  if (!Table || Call.arg_size() <= This ||
      Call.getArgOperand(This) != Table->getPointerOperand() ||
      !Call.getParamDereferenceableBytes(This))
    return;
  IRBuilder<> Builder(&Call);
  emitCall(Builder, HostPrefix + "virtual_call",
           {Table, Target,
            siteAt(Builder, Names.pathTo(Table->getPointerOperand()), 0)});
}

bool isDataRoutine(StringRef Name) {
  // Fortran's routines say for themselves what they are.
  return Name.consume_front("acc_") && !Name.ends_with("_f") &&
         any_of(ArrayRef<StringRef>{"copy", "pcopy", "create", "pcreate",
                                    "present_or", "delete", "update", "map_",
                                    "unmap_", "attach", "detach", "memcpy",
                                    "free"},
                [&](StringRef Start) { return Name.starts_with(Start); });
}

void announceRoutine(CallBase &Call, const SourceNames &Names) {
  const DILocation *Where = Call.getDebugLoc().get();
  if (!Where || Call.arg_empty())
    return;
  Module &M = *Call.getModule();
  IRBuilder<> Builder(&Call);
  Constant *Fields = ConstantStruct::getAnon(
      {Builder.getInt32(OFFLOADCC_ABI_VERSION),
       Builder.getInt32(Where->getLine()), makeText(M, pathOf(*Where)),
       makeText(M, Call.getCalledOperand()->getName())});
  auto *Site = new GlobalVariable(M, Fields->getType(), /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage, Fields,
                                  "offloadcc.routine");
  emitCall(Builder, Prefix + "routine",
           {Site, makeText(M, Names.pathTo(Call.getArgOperand(0)))});
}

/// Unlike the other hooks, these read the program's memory.
void announceMpiCall(CallBase &Call) {
  constexpr unsigned MaxArguments = 16;
  if (Call.arg_empty() || Call.arg_size() > MaxArguments ||
      Call.isMustTailCall())
    return;
  Module &M = *Call.getModule();
  IRBuilder<> Builder(&Call.getFunction()->getEntryBlock().front());
  Type *Word = Builder.getInt64Ty(), *Pointer = Builder.getPtrTy();
  Value *Arguments =
      Builder.CreateAlloca(ArrayType::get(Word, Call.arg_size()));

  Builder.SetInsertPoint(&Call);
  uint64_t Pointers = 0;
  for (Use &Argument : Call.args()) {
    Type *Passed = Argument->getType();
    Pointers |= uint64_t{Passed->isPointerTy()} << Argument.getOperandNo();
    Builder.CreateStore(
        Passed->isPointerTy()   ? Builder.CreatePtrToInt(Argument, Word)
        : Passed->isIntegerTy() ? Builder.CreateSExtOrTrunc(Argument, Word)
                                : Builder.getInt64(0),
        Builder.CreateConstGEP1_32(Word, Arguments, Argument.getOperandNo()));
  }
  CallInst *State = Builder.CreateCall(
      M.getOrInsertFunction((Prefix + "before_mpi").str(), Pointer, Pointer,
                            Pointer, Word, Word),
      {siteAt(Builder, Call.getCalledOperand()->getName(), 0), Arguments,
       Builder.getInt64(Call.arg_size()), Builder.getInt64(Pointers)});
  State->setDoesNotThrow();

  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    BasicBlock *Next = Invoke->getNormalDest();
    if (!Next->getSinglePredecessor())
      Next = SplitEdge(Invoke->getParent(), Next);
    Builder.SetInsertPoint(Next->getFirstInsertionPt());
  } else {
    Builder.SetInsertPoint(Call.getNextNode());
  }
  Builder
      .CreateCall(M.getOrInsertFunction((Prefix + "after_mpi").str(),
                                        Builder.getVoidTy(), Pointer),
                  State)
      ->setDoesNotThrow();
}

} // namespace

void addCallHooks(CallBase &Call, const SourceNames &Names) {
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee)
    announceVirtualCall(Call, Names);
  else if (Callee->isDeclaration() && isDataRoutine(Callee->getName()))
    announceRoutine(Call, Names);
  else if (Callee->isDeclaration() && Callee->getName().starts_with("MPI_"))
    announceMpiCall(Call);
}

} // namespace offloadcc::check
