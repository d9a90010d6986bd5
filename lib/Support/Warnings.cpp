#include "offloadcc/Support/Warnings.h"
#include "clang/Basic/Diagnostic.h"

using namespace llvm;

namespace offloadcc {
namespace {

struct WarningInfo {
  Warning Kind;
  StringLiteral Name;
  Severity Default;
  StringLiteral Summary, Help;
};

constexpr WarningInfo Table[] = {
#define WARNING(Id, Name, Level, Summary, Help)                                \
  {Warning::Id, "offload-" Name, Severity::Level, Summary, Help},
#include "offloadcc/Support/Warnings.def"
};

const WarningInfo &infoOf(Warning Kind) {
  return Table[static_cast<int>(Kind)];
}

} // namespace

StringRef nameOf(Warning Kind) { return infoOf(Kind).Name; }
StringRef summaryOf(Warning Kind) { return infoOf(Kind).Summary; }
StringRef helpFor(Warning Kind) { return infoOf(Kind).Help; }

std::string suffixOf(Warning Kind) {
  return (" [-W" + nameOf(Kind) + "]").str();
}

bool readWarningSwitch(StringRef Word, std::vector<WarningSwitch> &Switches) {
  if (!Word.consume_front("-W"))
    return false;
  auto Form = Word.consume_front("no-error=") ? WarningSwitch::NoError
              : Word.consume_front("error=")  ? WarningSwitch::Error
              : Word.consume_front("no-")     ? WarningSwitch::Off
                                              : WarningSwitch::On;
  for (const WarningInfo &Info : Table)
    if (Word == Info.Name)
      Switches.push_back({Info.Kind, Form});
  return Word.starts_with("offload-");
}

Severity severityOf(Warning Kind, ArrayRef<WarningSwitch> Switches,
                    bool AllAreErrors) {
  bool Enabled = infoOf(Kind).Default != Severity::Ignored;
  bool IsError = infoOf(Kind).Default == Severity::Error || AllAreErrors;
  for (WarningSwitch Switch : Switches) {
    if (Switch.Kind != Kind)
      continue;
    if (Switch.Form != WarningSwitch::NoError)
      Enabled = Switch.Form != WarningSwitch::Off;
    if (Switch.Form == WarningSwitch::Error ||
        Switch.Form == WarningSwitch::NoError)
      IsError = Switch.Form == WarningSwitch::Error;
  }
  if (!Enabled)
    return Severity::Ignored;
  return IsError ? Severity::Error : Severity::Warning;
}

unsigned diagnosticId(const clang::DiagnosticsEngine &Engine, Warning Kind,
                      bool IsError) {
  return Engine.getDiagnosticIDs()->getCustomDiagID(
      IsError ? clang::DiagnosticIDs::Error : clang::DiagnosticIDs::Warning,
      "%0" + suffixOf(Kind));
}

std::optional<Warning> warningOf(const clang::Diagnostic &Info) {
  for (const WarningInfo &Each : Table)
    for (bool IsError : {false, true})
      if (Info.getID() == diagnosticId(*Info.getDiags(), Each.Kind, IsError))
        return Each.Kind;
  return std::nullopt;
}

} // namespace offloadcc
