#include "offloadcc/Directive/Diagnostics.h"
#include "clang/Basic/SourceManager.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using Level = DiagnosticsEngine::Level;

struct WarningInfo {
  StringRef Name;
  Level Default;
};

const WarningInfo &infoOf(Warning Kind) {
  static const WarningInfo Table[] = {
#define WARNING(Id, Name, Severity) {"offload-" Name, Level::Severity},
#include "offloadcc/Directive/Warnings.def"
  };
  return Table[static_cast<int>(Kind)];
}

} // namespace

Level Diagnostics::severity(Warning Kind) const {
  const WarningInfo &Info = infoOf(Kind);
  bool Enabled = Info.Default != Level::Ignored;
  bool IsError = Info.Default == Level::Error || Engine.getWarningsAsErrors();
  for (StringRef Switch : Opts.Warnings) {
    bool On = !Switch.consume_front("no-");
    bool AboutError = Switch.consume_front("error=");
    if (Switch != Info.Name)
      continue;
    if (AboutError)
      IsError = On;
    if (!AboutError || On)
      Enabled = On;
  }
  if (!Enabled || (Engine.getIgnoreAllWarnings() && !IsError))
    return Level::Ignored;
  return IsError ? Level::Error : Level::Warning;
}

void Diagnostics::report(Level Severity, SourceRange Where,
                         const std::string &Message) {
  LastShown = Severity != Level::Ignored &&
              Said.emplace(Where.getBegin(), Message).second;
  if (!LastShown)
    return;
  Failed |= Severity == Level::Error;
  // severity() has already weighed -Werror against -Wno-error=.
  bool AsErrors = Engine.getWarningsAsErrors();
  Engine.setWarningsAsErrors(false);
  Engine.Report(Where.getBegin(), Engine.getCustomDiagID(Severity, "%0"))
      << Message << Where;
  Engine.setWarningsAsErrors(AsErrors);
}

void Diagnostics::error(SourceRange Where, const std::string &Message) {
  report(Level::Error, Where, Message);
}

void Diagnostics::warn(Warning Kind, SourceRange Where,
                       const std::string &Message) {
  report(severity(Kind), Where,
         fmt::format("{} [-W{}]", Message, infoOf(Kind).Name.str()));
}

void Diagnostics::note(SourceRange Where, const std::string &Message,
                       const FixItHint &Fix) {
  if (LastShown)
    Engine.Report(Where.getBegin(), Engine.getCustomDiagID(Level::Note, "%0"))
        << Message << Fix;
}

void Diagnostics::inform(StringRef Function, SourceLocation Where,
                         const std::string &Message) {
  if (Opts.Info && Said.emplace(Where, Message).second)
    Informed[Function.str()].emplace(
        Engine.getSourceManager().getPresumedLineNumber(Where), Message);
}

void Diagnostics::printInformation(llvm::raw_ostream &Out) const {
  for (const auto &[Function, Messages] : Informed) {
    Out << Function << ":\n";
    for (const auto &[Line, Message] : Messages)
      Out << fmt::format("{:7}, {}\n", Line, Message);
  }
}

} // namespace offloadcc
