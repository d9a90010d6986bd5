#include "offloadcc/Directive/Warnings.h"

using namespace llvm;

namespace offloadcc {
namespace {

struct WarningInfo {
  StringLiteral Name;
  Severity Default;
};

constexpr WarningInfo Table[] = {
#define WARNING(Id, Name, Level) {"offload-" Name, Severity::Level},
#include "offloadcc/Directive/Warnings.def"
};

} // namespace

StringRef nameOf(Warning Kind) { return Table[static_cast<int>(Kind)].Name; }

Severity severityOf(Warning Kind, ArrayRef<std::string> Switches,
                    bool AllAreErrors) {
  const WarningInfo &Info = Table[static_cast<int>(Kind)];
  bool Enabled = Info.Default != Severity::Ignored;
  bool IsError = Info.Default == Severity::Error || AllAreErrors;
  for (StringRef Switch : Switches) {
    bool On = !Switch.consume_front("no-");
    bool AboutError = Switch.consume_front("error=");
    if (Switch != Info.Name)
      continue;
    if (AboutError)
      IsError = On;
    if (!AboutError || On)
      Enabled = On;
  }
  if (!Enabled)
    return Severity::Ignored;
  return IsError ? Severity::Error : Severity::Warning;
}

} // namespace offloadcc
