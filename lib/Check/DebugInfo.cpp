#include "llvm/IR/DebugInfo.h"
#include "offloadcc/Check/Check.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offloadcc {

void limitDebugInfo(Module &M, DebugLevel Level) {
  if (Level == DebugLevel::Full)
    return;
  stripNonLineTableDebugInfo(M);
  NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu");
  if (Level == DebugLevel::Lines || !Units)
    return;
  // A compile unit says how much of it is written out, and cannot be changed.
  DebugInfoFinder Found;
  Found.processModule(M);
  Units->clearOperands();
  for (DICompileUnit *Old : Found.compile_units()) {
    DICompileUnit *New = DICompileUnit::getDistinct(
        M.getContext(), Old->getSourceLanguage(), Old->getFile(),
        Old->getProducer(), Old->isOptimized(), /*Flags=*/"",
        /*RuntimeVersion=*/0, /*SplitDebugFilename=*/"",
        Level == DebugLevel::None ? DICompileUnit::NoDebug
                                  : DICompileUnit::DebugDirectivesOnly,
        nullptr, nullptr, nullptr, nullptr, nullptr, /*DWOId=*/0,
        /*SplitDebugInlining=*/false, Old->getDebugInfoForProfiling(),
        Old->getNameTableKind(), /*RangesBaseAddress=*/false, "", "");
    Units->addOperand(New);
    for (DISubprogram *Code : Found.subprograms())
      if (Code->getUnit() == Old)
        Code->replaceUnit(New);
  }
}

} // namespace offloadcc
