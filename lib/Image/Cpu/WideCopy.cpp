// The copy starts as the first lane's code. Each value with no stride is then
// replaced by a vector. An `if` that only some lanes pass is entered if any
// does, under a mask.
#include "WideCopy.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

bool fitsLane(const Type *Each) {
  return Each->isFloatTy() || Each->isDoubleTy() || Each->isPointerTy() ||
         (Each->isIntegerTy() && Each->getIntegerBitWidth() <= 64);
}

/// A promise to the optimiser, which the copy does without.
bool isHint(const Instruction &Step) {
  return isa<AssumeInst, NoAliasScopeDeclInst>(Step);
}

bool staysScalar(const IntrinsicInst &Call, unsigned Argument) {
  return isVectorIntrinsicWithScalarOpAtArg(Call.getIntrinsicID(), Argument,
                                            nullptr);
}

/// The block that \p Fork may skip, if that is all that it does.
BasicBlock *skippedBy(const BranchInst &Fork) {
  for (unsigned Side : {0, 1})
    if (BasicBlock *Arm = Fork.getSuccessor(Side);
        Arm->getSinglePredecessor() &&
        Arm->getSingleSuccessor() == Fork.getSuccessor(1 - Side))
      return Arm;
  return nullptr;
}

/// Whether \p Object may stand for a variable of which each iteration has its
/// own.
bool isPrivateStorage(const Value *Object) {
  const auto *Call = dyn_cast<CallBase>(Object);
  return isa<AllocaInst>(Object) ||
         (Call &&
          Call->getCalledOperand()->getName() == "offloadcc_private_alloc");
}

/// The first lane may be one that a mask leaves out, and the others' values
/// still count from it. So it cannot rely on what holds only where it runs.
/// Returns what takes the place of \p Step, if anything does.
Value *withoutAssumptions(Instruction &Step, IRBuilder<> &Builder) {
  if (isa<ZExtInst>(Step))
    return Builder.CreateSExt(Step.getOperand(0), Step.getType());
  if (Step.getOpcode() == Instruction::Or)
    return Builder.CreateAdd(Step.getOperand(0), Step.getOperand(1));
  Step.dropPoisonGeneratingFlags();
  return nullptr;
}

bool canWidenAccess(const Instruction &Access, const LaneStrides &Strides) {
  const Value *Pointer = getLoadStorePointerOperand(&Access);
  Type *Element = getLoadStoreType(&Access);
  // The lanes would share one local array, or one element that they all write.
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return !Access.isAtomic() && !Access.isVolatile() && fitsLane(Element) &&
         // A vector has no padding between its elements, as an array of i24
         // has.
         Access.getDataLayout().getTypeSizeInBits(Element) ==
             Access.getDataLayout().getTypeAllocSizeInBits(Element) &&
         none_of(Objects, isPrivateStorage) &&
         (isa<LoadInst>(Access) || !Strides.isUniform(Pointer));
}

class Widener {
public:
  Widener(LLVMContext &Context, const LaneStrides &Strides, unsigned Width,
          ValueToValueMapTy &Copies)
      : Strides(Strides), Width(Width), Copies(Copies), Builder(Context) {}

  void run(ArrayRef<BasicBlock *> Blocks);

private:
  Value *firstLane(Value *Original) const {
    Value *Copy = Copies.lookup(Original);
    return Copy ? Copy : Original;
  }
  template <class Kind> Kind *copyOf(Kind *Original) const {
    return cast<Kind>(firstLane(Original));
  }
  Type *wideType(Type *Each) const { return FixedVectorType::get(Each, Width); }
  Value *allLanes(Value *Original);
  Value *maskOf(BasicBlock *Block);
  Value *widenAccess(Instruction &Access);
  Value *widen(Instruction &Step);
  void widenFork(BranchInst &Fork);
  void fill(PHINode &Join);

  const LaneStrides &Strides;
  unsigned Width;
  ValueToValueMapTy &Copies;
  IRBuilder<> Builder;
  DenseMap<const Value *, Value *> Vectors;
};

Value *Widener::allLanes(Value *Original) {
  std::optional<int64_t> Stride = Strides.of(Original);
  if (!Stride)
    return Vectors.lookup(Original);
  Value *First = Builder.CreateVectorSplat(Width, firstLane(Original));
  if (*Stride == 0)
    return First;
  bool IsPointer = Original->getType()->isPointerTy();
  Type *Number = IsPointer ? Builder.getInt64Ty() : Original->getType();
  SmallVector<Constant *> Offsets;
  for (uint64_t Lane = 0; Lane < Width; ++Lane)
    Offsets.push_back(ConstantInt::get(
        Number, APInt(64, Lane * *Stride).trunc(Number->getIntegerBitWidth())));
  return IsPointer ? Builder.CreatePtrAdd(First, ConstantVector::get(Offsets))
                   : Builder.CreateAdd(First, ConstantVector::get(Offsets));
}

Value *Widener::maskOf(BasicBlock *Block) {
  Value *Guard = Strides.guardOf(Block);
  const BasicBlock *Head = Block->getSinglePredecessor();
  if (!Guard || skippedBy(cast<BranchInst>(*Head->getTerminator())) != Block)
    return Constant::getAllOnesValue(wideType(Builder.getInt1Ty()));
  return Head->getTerminator()->getSuccessor(0) == Block
             ? allLanes(Guard)
             : Builder.CreateNot(allLanes(Guard));
}

/// The optimiser makes plain accesses of those with a full mask.
Value *Widener::widenAccess(Instruction &Access) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  Value *Mask = maskOf(Access.getParent());
  Align Alignment = getLoadStoreAlignment(&Access);
  bool IsRow = isConsecutive(Access, Strides);
  Pointer = IsRow ? firstLane(Pointer) : allLanes(Pointer);
  if (auto *Store = dyn_cast<StoreInst>(&Access)) {
    Value *Stored = allLanes(Store->getValueOperand());
    return IsRow
               ? Builder.CreateMaskedStore(Stored, Pointer, Alignment, Mask)
               : Builder.CreateMaskedScatter(Stored, Pointer, Alignment, Mask);
  }
  Type *Loaded = wideType(Access.getType());
  return IsRow ? Builder.CreateMaskedLoad(Loaded, Pointer, Alignment, Mask)
               : Builder.CreateMaskedGather(Loaded, Pointer, Alignment, Mask);
}

Value *Widener::widen(Instruction &Step) {
  if (isa<LoadInst, StoreInst>(Step))
    return widenAccess(Step);
  if (isa<PHINode>(Step))
    return Builder.CreatePHI(wideType(Step.getType()), Step.getNumOperands());
  if (auto *Call = dyn_cast<IntrinsicInst>(&Step)) {
    SmallVector<Value *> Arguments;
    for (Use &Each : Call->args())
      Arguments.push_back(staysScalar(*Call, Each.getOperandNo())
                              ? firstLane(Each)
                              : allLanes(Each));
    return Builder.CreateIntrinsic(wideType(Step.getType()),
                                   Call->getIntrinsicID(), Arguments,
                                   isa<FPMathOperator>(Call) ? Call : nullptr);
  }
  Instruction *Wide = Step.clone();
  Wide->mutateType(wideType(Step.getType()));
  for (Use &Each : Wide->operands())
    // The number of a struct's field has to stay a scalar.
    if (!isa<GetElementPtrInst>(Step) || !isa<ConstantInt>(Each))
      Each.set(allLanes(Each));
  return Builder.Insert(Wide);
}

void Widener::widenFork(BranchInst &Fork) {
  BasicBlock *Arm = skippedBy(Fork);
  Value *Any = Builder.CreateOrReduce(maskOf(Arm));
  copyOf(&Fork)->setCondition(
      Fork.getSuccessor(0) == Arm ? Any : Builder.CreateNot(Any));
}

void Widener::fill(PHINode &Join) {
  for (auto [From, Incoming] : zip(Join.blocks(), Join.incoming_values())) {
    Builder.SetInsertPoint(copyOf(From)->getTerminator());
    Value *Each = allLanes(Incoming);
    if (Strides.guardOf(From) &&
        is_contained(Join.blocks(), From->getSinglePredecessor()))
      Each = Builder.CreateSelect(maskOf(From), Each,
                                  allLanes(Join.getIncomingValueForBlock(
                                      From->getSinglePredecessor())));
    cast<PHINode>(Vectors.lookup(&Join))->addIncoming(Each, copyOf(From));
  }
}

void Widener::run(ArrayRef<BasicBlock *> Blocks) {
  SmallVector<BasicBlock *> NewBlocks;
  for (BasicBlock *Block : Blocks)
    Copies[Block] = NewBlocks.emplace_back(
        CloneBasicBlock(Block, Copies, "", Block->getParent()));
  remapInstructionsInBlocks(NewBlocks, Copies);

  bool HasMasks = any_of(
      Blocks, [&](const BasicBlock *Block) { return Strides.guardOf(Block); });
  SmallVector<PHINode *> Joins;
  SmallVector<Instruction *> Replaced;
  for (BasicBlock *Block : Blocks)
    for (Instruction &Step : *Block) {
      Instruction *Copy = copyOf(&Step);
      Builder.SetInsertPoint(Copy);
      Copy->dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
      if (isa<GetElementPtrInst>(Copy))
        Copy->dropPoisonGeneratingFlags();
      if (HasMasks && Strides.of(&Step).value_or(0) != 0)
        if (Value *Plain = withoutAssumptions(*Copy, Builder)) {
          Copy->replaceAllUsesWith(Plain);
          Replaced.push_back(Copy);
        }
      if (isHint(Step)) {
        Replaced.push_back(Copy);
      } else if (Strides.of(&Step) || Block->getTerminator() == &Step) {
        if (auto *Fork = dyn_cast<BranchInst>(&Step);
            Fork && !Strides.of(Fork) && Block != Blocks.back())
          widenFork(*Fork);
      } else {
        Vectors[&Step] = widen(Step);
        Replaced.push_back(Copy);
        if (auto *Join = dyn_cast<PHINode>(&Step))
          Joins.push_back(Join);
      }
    }
  for (PHINode *Join : Joins)
    fill(*Join);
  for (Instruction *Copy : Replaced) {
    if (!Copy->getType()->isVoidTy())
      Copy->replaceAllUsesWith(PoisonValue::get(Copy->getType()));
    Copy->eraseFromParent();
  }
}

} // namespace

bool isConsecutive(const Instruction &Access, const LaneStrides &Strides) {
  return Strides.of(getLoadStorePointerOperand(&Access)) ==
         static_cast<int64_t>(Access.getDataLayout().getTypeAllocSize(
             getLoadStoreType(&Access)));
}

bool canWiden(const Instruction &Step, const LaneStrides &Strides) {
  if (isHint(Step))
    return true;
  if (isa<LoadInst, StoreInst>(Step))
    return canWidenAccess(Step, Strides);
  if (const auto *Fork = dyn_cast<BranchInst>(&Step))
    return Strides.isUniform(Fork) || skippedBy(*Fork);
  if (Step.mayHaveSideEffects() || Step.isTerminator() || isa<AllocaInst>(Step))
    return false;
  if (Strides.isUniform(&Step))
    return true;
  if (!fitsLane(Step.getType()) ||
      !all_of(Step.operand_values(),
              [](const Value *Each) { return fitsLane(Each->getType()); }))
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&Step))
    return isTriviallyVectorizable(Call->getIntrinsicID()) &&
           all_of(Call->args(), [&](const Use &Each) {
             return !staysScalar(*Call, Each.getOperandNo()) ||
                    Strides.isUniform(Each);
           });
  // A lane that the mask leaves out must not divide by zero.
  if (Step.isIntDivRem() && Strides.guardOf(Step.getParent()))
    return isSafeToSpeculativelyExecute(&Step);
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, PHINode, FreezeInst>(Step);
}

void copyWide(ArrayRef<BasicBlock *> Blocks, const LaneStrides &Strides,
              unsigned Width, ValueToValueMapTy &Copies) {
  Widener(Blocks.front()->getContext(), Strides, Width, Copies).run(Blocks);
}

} // namespace offloadcc::image
