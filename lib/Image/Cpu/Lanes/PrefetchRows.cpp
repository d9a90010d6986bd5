#include "PrefetchRows.h"
#include "Cpu/Prefetch.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

constexpr uint64_t LineSize = 64, LongestRow = 2 * LineSize;

bool leapsBetweenRows(const SCEV *Place, const Loop &L,
                      ScalarEvolution &Evolution) {
  using namespace SCEVPatternMatch;
  const APInt *Stride = nullptr;
  return !Evolution.isLoopInvariant(Place, &L) &&
         !(match(Place, m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(Stride))) &&
           Stride->abs().ule(LongestRow));
}

} // namespace

void prefetchNextColumns(Function &Wide, FunctionAnalysisManager &Analyses) {
  using namespace PatternMatch;
  auto &Loops = Analyses.getResult<LoopAnalysis>(Wide);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(Wide);
  SmallPtrSet<const SCEV *, 16> Fetched;
  for (Instruction &Step : instructions(Wide)) {
    const Loop *L = Loops.getLoopFor(Step.getParent());
    Value *Row = nullptr, *Data = &Step;
    // What a deeper loop loads has mostly been used before.
    if (!L ||
        !(match(&Step, m_MaskedStore(m_Value(Data), m_Value(Row), m_Value())) ||
          (L->isOutermost() &&
           match(&Step, m_MaskedLoad(m_Value(Row), m_Value(), m_Value())))))
      continue;
    uint64_t Size = Wide.getDataLayout().getTypeStoreSize(Data->getType());
    const SCEV *Place = Evolution.getSCEV(Row);
    if (Size > LongestRow || !leapsBetweenRows(Place, *L, Evolution) ||
        !Fetched.insert(Place).second)
      continue;
    for (uint64_t Last = 2 * Size - 1; Last >= Size;
         Last -= std::min(Size, LineSize))
      prefetch(Step, Row,
               ConstantInt::get(Type::getInt64Ty(Wide.getContext()), Last),
               Cache::Second);
  }
}

} // namespace offloadcc::image
