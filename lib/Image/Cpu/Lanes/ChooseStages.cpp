#include "Cost.h"
#include "PrefetchRows.h"
#include "PrivateArrays.h"
#include "Stages.h"
#include "Widen.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include <cmath>

using namespace llvm;

namespace offloadcc::image {
namespace {

/// The estimates are rough, so a change must promise this share of the time.
constexpr double WorthwhileShare = 0.8, WiderShare = 0.9;
/// A longer body has independent work enough without several registers' worth.
constexpr unsigned LongestInterleavedBody = 400;
constexpr unsigned MostRegisters = 4, MostLanes = 64;
/// A user's own thread may have little stack.
constexpr uint64_t MostPrivateBytes = 256 << 10;

/// The lanes in one register, for the widest data in the deepest loops.
unsigned lanesInRegister(const LaneAnalysis &Known,
                         const TargetTransformInfo &Target) {
  std::pair<unsigned, unsigned> DepthAndBits = {0, 32};
  for (const Instruction &Step : instructions(*Known.It.Body)) {
    bool IsAccess = isa<LoadInst, StoreInst>(Step);
    Type *Data = IsAccess ? getLoadStoreType(&Step) : Step.getType();
    if (!Known.Strides.of(&Step) &&
        (IsAccess || isa<PHINode>(Step) || Data->isFloatingPointTy()))
      DepthAndBits = std::max<std::pair<unsigned, unsigned>>(
          DepthAndBits,
          {Known.Flow.Loops.getLoopDepth(Step.getParent()),
           std::max<unsigned>(32,
                              Step.getDataLayout().getTypeSizeInBits(Data))});
  }
  return Target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector) /
         bit_ceil(DepthAndBits.second);
}

unsigned mostLanes(const Function &Body) {
  uint64_t Bytes = 1;
  for (const Instruction &Step : Body.getEntryBlock())
    if (const auto *Array = dyn_cast<AllocaInst>(&Step))
      Bytes += laneSize(*Array);
  return std::min<uint64_t>(MostLanes, MostPrivateBytes / Bytes);
}

/// A test of the index, as for an edge, or of a loop's end, is easily guessed.
bool dependsOnData(const BranchInst &Branch, const LaneAnalysis &Known) {
  const Loop *Around = Known.Flow.Loops.getLoopFor(Branch.getParent());
  const auto *Test = dyn_cast<CmpInst>(Branch.getCondition());
  return Test && !(Around && Around->isLoopExiting(Branch.getParent())) &&
         any_of(Test->operand_values(),
                [&](const Value *Each) { return !Known.Strides.of(Each); });
}

struct Candidate {
  Stage Plan;
  double Cycles;

  double cyclesPerLane() const { return Cycles / Plan.Width; }
};

} // namespace

Expected<std::vector<Stage>> chooseStages(const LaneAnalysis &Known,
                                          FunctionAnalysisManager &Analyses) {
  Function &Body = *Known.It.Body;
  unsigned Lanes =
      lanesInRegister(Known, Analyses.getResult<TargetIRAnalysis>(Body));
  unsigned Limit = mostLanes(Body);
  if (Lanes < 2 || Lanes > Limit)
    return createStringError(Lanes < 2 ? "the processor has no vectors"
                                       : "its private arrays are too large");
  auto Try = [&](unsigned Width, bool IsMasked) {
    ScratchFunction Code = widen(Known, Width, IsMasked, Analyses);
    double Cycles = estimateTime(*Code, Analyses).AsItIs;
    return Candidate{{std::move(Code), Width, Width}, Cycles};
  };
  Estimate Scalar = estimateTime(Body, Analyses, [&](const BranchInst &Branch) {
    return dependsOnData(Branch, Known);
  });
  Candidate Narrow = Try(Lanes, /*IsMasked=*/false);

  // Several registers hide the wait of each trip for the one before.
  std::optional<Candidate> Wide;
  if (Narrow.cyclesPerLane() < Scalar.AsItIs &&
      Body.getInstructionCount() <= LongestInterleavedBody)
    for (unsigned Width = 2 * Lanes;
         Width <= std::min(Limit, MostRegisters * Lanes); Width *= 2) {
      Candidate Wider = Try(Width, /*IsMasked=*/false);
      if (Wider.cyclesPerLane() >
          WiderShare * (Wide ? *Wide : Narrow).cyclesPerLane())
        break;
      Wide = std::move(Wider);
    }
  if ((Wide ? *Wide : Narrow).cyclesPerLane() >=
      WorthwhileShare * Scalar.WithInnerVectors)
    return createStringError(Scalar.WithInnerVectors < Scalar.AsItIs
                                 ? "the loops inside it gain more from vectors"
                                 : "scalar code is as fast");

  std::vector<Stage> Stages;
  if (Wide)
    Stages.push_back(std::move(Wide->Plan));
  Candidate Masked = Try(Lanes, /*IsMasked=*/true);
  double BreakEven = std::ceil(Masked.Cycles / Scalar.WithInnerVectors);
  // If masks take every trip, a long body is compiled no more often than it
  // was.
  if (Body.getInstructionCount() > LongestInterleavedBody &&
      2 * BreakEven <= Lanes)
    BreakEven = 1;
  // Where masks cost nothing, one copy does for both.
  bool AreMasksFree = WorthwhileShare * Masked.Cycles <= Narrow.Cycles;
  bool UsesMask = BreakEven < Lanes && (AreMasksFree || 2 * BreakEven <= Lanes);
  if (!(UsesMask && AreMasksFree) &&
      Narrow.cyclesPerLane() < Scalar.WithInnerVectors)
    Stages.push_back(std::move(Narrow.Plan));
  if (UsesMask) {
    Masked.Plan.FewestTrips = std::max(1U, static_cast<unsigned>(BreakEven));
    Stages.push_back(std::move(Masked.Plan));
  }
  prefetchNextColumns(*Stages.front().Code, Analyses);
  return Stages;
}

} // namespace offloadcc::image
