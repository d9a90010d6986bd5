#include "CheckOptions.h"
#include "clang/Basic/CodeGenOptions.h"

using namespace llvm::codegenoptions;

namespace offloadcc::driver {

DebugLevel requestChecks(clang::CodeGenOptions &CodeGen) {
  DebugInfoKind Asked = CodeGen.getDebugInfo();
  DebugLevel Level = CodeGen.hasReducedDebugInfo()  ? DebugLevel::Full
                     : Asked == DebugLineTablesOnly ? DebugLevel::Lines
                     : Asked == DebugDirectivesOnly ? DebugLevel::Directives
                                                    : DebugLevel::None;
  if (Level != DebugLevel::Full) {
    CodeGen.setDebugInfo(FullDebugInfo);
    CodeGen.setAssignmentTrackingMode(
        clang::CodeGenOptions::AssignmentTrackingOpts::Disabled);
  }
  CodeGen.PassBuilderCallbacks.emplace_back(
      [=](llvm::PassBuilder &Builder) { registerChecks(Builder, Level); });
  return Level;
}

} // namespace offloadcc::driver
