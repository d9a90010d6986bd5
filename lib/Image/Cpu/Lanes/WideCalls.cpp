// Calls without side effects, for several lanes at once.
#include "Cost.h"
#include "WideValues.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace offloadcc::image {

/// Null if the processor has no instruction for it.
Value *WideValues::callIntrinsic(CallInst &Call) {
  Intrinsic::ID Kind = Call.getIntrinsicID();
  if (!isTriviallyVectorizable(Kind) || callsLibrary(Call, Target))
    return nullptr;
  SmallVector<Value *> Arguments;
  for (Use &Each : Call.args())
    if (!isVectorIntrinsicWithScalarOpAtArg(Kind, Each.getOperandNo(), &Target))
      Arguments.push_back(allLanes(Each));
    else if (Known.Flow.isUniform(Each))
      Arguments.push_back(firstLane(Each));
    else
      return nullptr;
  return Builder.CreateIntrinsic(wideType(Call.getType()), Kind, Arguments,
                                 isa<FPMathOperator>(Call) ? &Call : nullptr);
}

/// Null unless offerVectorFunctions() has named a function that fits.
Value *WideValues::callVectorLibrary(CallInst &Call, Value *Mask) {
  Function *Widest = nullptr;
  unsigned Lanes = 0;
  for (const VFInfo &Form : VFDatabase::getMappings(Call))
    if (unsigned Count = Form.Shape.VF.getKnownMinValue();
        isa<IntrinsicInst>(Call) && Count > Lanes && Count <= Width) {
      Widest = Call.getModule()->getFunction(Form.VectorName);
      Lanes = Count;
    }
  if (!Widest)
    return nullptr;
  // The library takes a slow path for a lane that holds an unusual number.
  SmallVector<Value *> Arguments, Results;
  for (Value *Each : Call.args())
    Arguments.push_back(Builder.CreateSelect(
        Mask, allLanes(Each), ConstantFP::get(wideType(Each->getType()), 1.0)));
  for (unsigned Start = 0; Start < Width; Start += Lanes)
    Results.push_back(
        Builder.CreateCall(Widest, map_to_vector(Arguments, [&](Value *Each) {
                             return Builder.CreateShuffleVector(
                                 Each, createSequentialMask(Start, Lanes, 0));
                           })));
  return Results.size() == 1 ? Results.front()
                             : concatenateVectors(Builder, Results);
}

/// Writes a loop over the bits of \p Mask.
Value *WideValues::callForEachLane(CallInst &Call, Value *Mask) {
  // A vector of bits has no address for each element.
  auto StoredType = [&](Type *Each) {
    return Each->isIntegerTy() ? Builder.getInt64Ty() : Each;
  };
  auto Convert = [&](Value *V, Type *To) {
    return To->isIntOrIntVectorTy() ? Builder.CreateZExtOrTrunc(V, To) : V;
  };
  SmallVector<AllocaInst *> Buffers(Call.getNumOperands());
  for (auto [Operand, Buffer] : zip(Call.operand_values(), Buffers))
    if (!Known.Flow.isUniform(Operand)) {
      Type *Held = wideType(StoredType(Operand->getType()));
      Buffer = addVariable(Held);
      Builder.CreateStore(Convert(allLanes(Operand), Held), Buffer);
    }
  Type *Result = StoredType(Call.getType());
  AllocaInst *Results = addVariable(wideType(Result));
  Value *Bits = Builder.CreateBitCast(Mask, Builder.getIntNTy(Width));

  LLVMContext &Context = Builder.getContext();
  BasicBlock *Before = Builder.GetInsertBlock(),
             *Repeat = BasicBlock::Create(Context, "", Before->getParent()),
             *After = BasicBlock::Create(Context, "", Before->getParent());
  MDBuilder Weights(Context);
  Builder.CreateCondBr(Builder.CreateIsNotNull(Bits), Repeat, After,
                       Weights.createLikelyBranchWeights());
  Builder.SetInsertPoint(Repeat);
  PHINode *Left = Builder.CreatePHI(Bits->getType(), 2);
  Value *Lane = Builder.CreateZExt(
      Builder.CreateBinaryIntrinsic(Intrinsic::cttz, Left, Builder.getTrue()),
      Builder.getInt64Ty());
  Instruction *Copy = Call.clone();
  for (auto [Operand, Buffer] : zip(Copy->operands(), Buffers)) {
    Type *Held = StoredType(Operand->getType());
    Operand.set(Buffer
                    ? Convert(Builder.CreateLoad(
                                  Held, Builder.CreateGEP(Held, Buffer, Lane)),
                              Operand->getType())
                    : firstLane(Operand));
  }
  Value *Returned = Convert(Builder.Insert(Copy), Result);
  Builder.CreateStore(Returned, Builder.CreateGEP(Result, Results, Lane));
  Value *Rest = Builder.CreateAnd(
      Left, Builder.CreateSub(Left, ConstantInt::get(Left->getType(), 1)));
  Left->addIncoming(Bits, Before);
  Left->addIncoming(Rest, Repeat);
  // A branch that parts the lanes is taken to halve them.
  unsigned Running =
      Known.Flow.hasAllLanes(Call.getParent()) ? Width : Width / 2;
  Builder.CreateCondBr(Builder.CreateIsNotNull(Rest), Repeat, After,
                       Weights.createBranchWeights(Running - 1, 1));
  Builder.SetInsertPoint(After);
  return Convert(Builder.CreateLoad(wideType(Result), Results),
                 wideType(Call.getType()));
}

Value *WideValues::widenCall(CallInst &Call, Value *Mask) {
  if (Value *Result = callVectorLibrary(Call, Mask))
    return Result;
  if (Value *Result = callIntrinsic(Call))
    return Result;
  return callForEachLane(Call, Mask);
}

} // namespace offloadcc::image
