#include "Cost.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offloadcc::image {
namespace {

/// LLVM's tables give 1 to an instruction of which two can start in a cycle.
constexpr double CyclesPerUnit = 0.5;
constexpr double LibraryCallCycles = 20;
/// The processor guesses wrongly about one time in four.
constexpr double ErraticBranchCycles = 4;
/// Strength reduction and addressing modes take most of a subscript away.
constexpr double SubscriptCycles = 0.1;
/// The tables take all data to be in the nearest cache. This is added for each
/// line that an access is unlikely to share with the one a trip before.
constexpr double NewLineCycles = 1;

double unitsOf(InstructionCost Cost) {
  constexpr double Prohibitive = 1e6;
  return Cost.isValid() ? static_cast<double>(Cost.getValue()) : Prohibitive;
}

/// Roughly what x86 processors take. LLVM's tables mostly give 1.
double latencyOf(const Instruction &Step) {
  if (isa<PHINode, SelectInst>(Step))
    return isa<SelectInst>(Step);
  if (Step.getOpcode() == Instruction::FDiv || match(&Step, m_Sqrt(m_Value())))
    return 14;
  if (Step.getOpcode() == Instruction::Mul)
    return Step.getType()->isVectorTy() ? 10 : 3;
  return Step.mayReadFromMemory() || Step.getType()->isFPOrFPVectorTy() ||
                 isa<FPToSIInst, FPToUIInst, FCmpInst>(Step)
             ? 4
             : 1;
}

bool isOnStack(Value *Pointers) {
  while (Pointers->getType()->isVectorTy()) {
    if (auto *Address = dyn_cast<GetElementPtrInst>(Pointers))
      Pointers = Address->getPointerOperand();
    else if (!match(Pointers,
                    m_Select(m_Value(), m_Value(Pointers), m_Value())) &&
             !(Pointers = getSplatValue(Pointers)))
      return false;
  }
  return isa<AllocaInst>(getUnderlyingObject(Pointers));
}

class Estimator {
public:
  Estimator(Function &F, FunctionAnalysisManager &Analyses,
            BranchTest IsErratic)
      : F(F), IsErratic(IsErratic),
        Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(F)),
        Target(Analyses.getResult<TargetIRAnalysis>(F)),
        Loops(Analyses.getResult<LoopAnalysis>(F)),
        Frequencies(Analyses.getResult<BlockFrequencyAnalysis>(F)) {}

  Estimate run();

private:
  double frequency(const BasicBlock *Block) const {
    return static_cast<double>(Frequencies.getBlockFreq(Block).getFrequency()) /
           static_cast<double>(Frequencies.getEntryFreq().getFrequency());
  }
  bool isNearLastTrip(Value *Pointer, const Loop &L) const;
  double cacheCycles(Instruction &Step) const;
  double throughput(const Instruction &Step) const;
  double throughput(BasicBlock &Block) const;
  double recurrence(Loop &L) const;
  double spills(const Loop &L) const;
  std::optional<double> vectorisedCycles(Loop &L, double Work) const;

  Function &F;
  BranchTest IsErratic;
  ScalarEvolution &Evolution;
  const TargetTransformInfo &Target;
  LoopInfo &Loops;
  const BlockFrequencyInfo &Frequencies;
};

/// LLVM reads the members of short structs as whole vectors too.
bool Estimator::isNearLastTrip(Value *Pointer, const Loop &L) const {
  using namespace SCEVPatternMatch;
  constexpr uint64_t MostBytes = 32;
  const SCEV *Place = Evolution.getSCEV(Pointer);
  const APInt *Stride = nullptr;
  return Evolution.isLoopInvariant(Place, &L) ||
         (match(Place, m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(Stride))) &&
          Stride->abs().ule(MostBytes));
}

double Estimator::cacheCycles(Instruction &Step) const {
  Value *Pointer = getLoadStorePointerOperand(&Step);
  if (!Pointer &&
      !match(&Step, m_MaskedLoad(m_Value(Pointer), m_Value(), m_Value())) &&
      !match(&Step, m_MaskedGather(m_Value(Pointer), m_Value(), m_Value())) &&
      !match(&Step, m_MaskedStore(m_Value(), m_Value(Pointer), m_Value())) &&
      !match(&Step, m_Intrinsic<Intrinsic::masked_scatter>(m_Value(),
                                                           m_Value(Pointer))))
    return 0;
  if (isOnStack(Pointer))
    return 0;
  if (const auto *Lanes = dyn_cast<FixedVectorType>(Pointer->getType()))
    return NewLineCycles * Lanes->getNumElements();
  const Loop *L = Loops.getLoopFor(Step.getParent());
  return L && !isNearLastTrip(Pointer, *L) ? NewLineCycles : 0;
}

double Estimator::throughput(const Instruction &Step) const {
  auto Units = [](InstructionCost Cost) {
    return CyclesPerUnit * unitsOf(Cost);
  };
  if (const auto *Call = dyn_cast<CallInst>(&Step);
      Call && callsLibrary(*Call, Target))
    return LibraryCallCycles * (Step.getType()->isVectorTy() ? 2 : 1);
  if (Step.getType()->isIntOrPtrTy() && !Step.getType()->isIntegerTy(1) &&
      (isa<GetElementPtrInst, SExtInst, ZExtInst>(Step) ||
       is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul,
                     Instruction::Shl},
                    Step.getOpcode())))
    return SubscriptCycles;
  // A value that is the same throughout is spread over the lanes only once.
  if (Value *Each = nullptr;
      match(&Step, m_InsertElt(m_Poison(), m_Value(), m_Zero())) ||
      ((Each = Step.getType()->isVectorTy() ? getSplatValue(&Step) : nullptr) &&
       isa<Argument>(Each)))
    return 0;
  bool Loads = match(&Step, m_MaskedLoad(m_Value(), m_AllOnes(), m_Value()));
  if (Loads || match(&Step, m_MaskedStore(m_Value(), m_Value(), m_AllOnes())))
    return Units(Target.getMemoryOpCost(
        Loads ? Instruction::Load : Instruction::Store,
        Loads ? Step.getType() : Step.getOperand(0)->getType(), Align(4), 0));
  if (const auto *Branch = dyn_cast<BranchInst>(&Step))
    return Branch->isUnconditional()         ? 0
           : IsErratic && IsErratic(*Branch) ? ErraticBranchCycles
                                             : CyclesPerUnit;
  return Units(Target.getInstructionCost(
      &Step, TargetTransformInfo::TCK_RecipThroughput));
}

double Estimator::throughput(BasicBlock &Block) const {
  double Cycles = 0;
  for (Instruction &Step : Block)
    Cycles += throughput(Step) + cacheCycles(Step);
  return Cycles * frequency(&Block);
}

/// The longest wait, in one trip, of a value for its predecessor. Vectors wait
/// no longer than scalars, and that is where most of their gain lies.
double Estimator::recurrence(Loop &L) const {
  LoopBlocksRPO Order(&L);
  Order.perform(&Loops);
  double Longest = 0;
  for (PHINode &Start : L.getHeader()->phis()) {
    DenseMap<const Value *, double> Ready = {{&Start, 0}};
    for (BasicBlock *Block : Order)
      for (Instruction &Step : *Block) {
        double Latest = -1;
        for (const Value *Operand : Step.operand_values())
          Latest = std::max(Latest, Ready.lookup_or(Operand, -1));
        if (Latest < 0 || (Block == L.getHeader() && isa<PHINode>(Step)))
          continue;
        Ready[&Step] = Latest + latencyOf(Step);
      }
    for (const Value *Next : Start.incoming_values())
      Longest = std::max(Longest, Ready.lookup(Next));
  }
  return Longest;
}

/// The cycles in one trip that go to vectors which do not fit in registers.
double Estimator::spills(const Loop &L) const {
  // Those that live throughout the loop, and a few for the steps between.
  constexpr unsigned Temporaries = 3;
  SmallPtrSet<const Value *, 16> Lasting;
  for (const PHINode &Each : L.getHeader()->phis())
    Lasting.insert(&Each);
  unsigned Needed = 0, Largest = 0;
  for (const Value *Each : Lasting)
    if (Each->getType()->isVectorTy()) {
      unsigned Parts = Target.getNumberOfParts(Each->getType());
      Needed += Parts;
      Largest = std::max(Largest, Parts);
    }
  Needed += Temporaries * Largest;
  unsigned Registers = Target.getNumberOfRegisters(
      Target.getRegisterClassForType(/*Vector=*/true));
  return Needed > Registers ? Needed - Registers : 0;
}

/// What LLVM's own vectoriser is likely to leave of the \p Work of \p L.
std::optional<double> Estimator::vectorisedCycles(Loop &L, double Work) const {
  if (!L.isLoopSimplifyForm() ||
      isa<SCEVCouldNotCompute>(Evolution.getBackedgeTakenCount(&L)))
    return std::nullopt;
  bool IsAskedFor = getBooleanLoopAttribute(&L, "llvm.loop.vectorize.enable");
  for (PHINode &Each : L.getHeader()->phis())
    if (RecurrenceDescriptor Reduced;
        !(Evolution.isSCEVable(Each.getType()) &&
          isa<SCEVAddRecExpr>(Evolution.getSCEV(&Each))) &&
        !(RecurrenceDescriptor::isReductionPHI(&Each, &L, Reduced) &&
          (IsAskedFor || !Reduced.hasExactFPMath())))
      return std::nullopt;

  unsigned Widest = 4;
  double OneByOne = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &Step : *Block) {
      if (auto *Call = dyn_cast<CallInst>(&Step);
          Call && callsLibrary(*Call, Target) &&
          VFDatabase::getMappings(*Call).empty())
        return std::nullopt;
      Value *Pointer = getLoadStorePointerOperand(&Step);
      if (!Pointer)
        continue;
      unsigned Size =
          F.getDataLayout().getTypeStoreSize(getLoadStoreType(&Step));
      Widest = std::max(Widest, Size);
      if (isa<StoreInst>(Step) && L.isLoopInvariant(Pointer))
        return std::nullopt;
      if (isNearLastTrip(Pointer, L))
        continue;
      // LLVM has no test for overlap of such an access.
      if (!IsAskedFor)
        return std::nullopt;
      OneByOne += frequency(Block) * (NewLineCycles + 2 * CyclesPerUnit);
    }
  double Lanes = static_cast<double>(Target.getRegisterBitWidth(
                     TargetTransformInfo::RGK_FixedWidthVector)) /
                 (8 * Widest);
  // Its tests and its remainder take about as long as three trips.
  double Trips = frequency(L.getHeader()) / frequency(L.getLoopPreheader());
  return OneByOne + std::max(0.0, Work - OneByOne) * (1 / Lanes + 3 / Trips);
}

Estimate Estimator::run() {
  Estimate Total;
  for (BasicBlock &Block : F)
    if (const Loop *L = Loops.getLoopFor(&Block); !L || !L->isInnermost())
      Total.WithInnerVectors = Total.AsItIs += throughput(Block);
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isInnermost())
      continue;
    double Trips = frequency(L->getHeader()), Work = Trips * spills(*L);
    for (BasicBlock *Block : L->blocks())
      Work += throughput(*Block);
    // Work fills the waits fully only where one far exceeds the other.
    double Cycles = std::hypot(Work, Trips * recurrence(*L));
    Total.AsItIs += Cycles;
    Total.WithInnerVectors +=
        std::min(Cycles, vectorisedCycles(*L, Work).value_or(Cycles));
  }
  return Total;
}

} // namespace

bool callsLibrary(const CallInst &Call, const TargetTransformInfo &Target) {
  // What the tables charge for a scalar intrinsic that has no instruction.
  constexpr double CallUnits = 10;
  if (!isa<IntrinsicInst>(Call))
    return true;
  return Call.getType()->isFloatingPointTy() &&
         Call.getIntrinsicID() != Intrinsic::sqrt &&
         unitsOf(Target.getInstructionCost(
             &Call, TargetTransformInfo::TCK_RecipThroughput)) >= CallUnits;
}

Estimate estimateTime(Function &F, FunctionAnalysisManager &Analyses,
                      BranchTest IsErratic) {
  return Estimator(F, Analyses, IsErratic).run();
}

} // namespace offloadcc::image
