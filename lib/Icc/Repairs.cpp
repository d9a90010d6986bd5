#include "offloadcc/Icc/Repairs.h"
#include "Repairer.h"

using namespace clang;

namespace offloadcc {

Repairs::Repairs(DiagnosticConsumer &Next) : Next(Next) {}
Repairs::~Repairs() = default;

void Repairs::watch(Sema &Actions, const TokenLog &Tokens,
                    const Options &Opts) {
  Work = std::make_unique<Repairer>(Actions, Tokens, Opts);
}

void Repairs::HandleDiagnostic(DiagnosticsEngine::Level Level,
                               const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  bool IsError = Level >= DiagnosticsEngine::Error;
  if (Work) {
    Work->settle(Level == DiagnosticsEngine::Note ? &Info : nullptr);
    if (IsError && !ShowedError && Info.getLocation().isValid())
      Work->repair(Info);
    if (Work->hasWork())
      return;
  }
  ShowedError |= IsError;
  Next.HandleDiagnostic(Level, Info);
}

bool Repairs::conclude(Diagnostics &Diags, Revisions &Texts) {
  const TokenLog *Tokens = Work ? &Work->tokens() : nullptr;
  return conclude(Diags, [&](const Edits &Changes,
                             ArrayRef<std::string> Preamble) {
    std::string Lines;
    for (const std::string &Line : Preamble)
      Lines += Line + "\n";
    Texts.add(*Tokens, Changes,
              Lines.empty() ? ""
                            : "#pragma clang diagnostic push\n#pragma clang "
                              "diagnostic ignored \"-Weverything\"\n" +
                                  Lines + "#pragma clang diagnostic pop\n");
  });
}

bool Repairs::conclude(Diagnostics &Diags, Taker Take) {
  // The messages from here on are our own, and are passed on.
  std::unique_ptr<Repairer> Done = std::move(Work);
  if (!Done)
    return false;
  Done->settle(nullptr);
  if (!ShowedError)
    Done->repairAtEnd();
  if (!Done->hasWork())
    return false;
  Done->revise(Diags, Take);
  return true;
}

} // namespace offloadcc
