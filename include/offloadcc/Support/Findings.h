// Diagnostics as plain data, which outlives the parse that made it.
#ifndef OFFLOADCC_SUPPORT_FINDINGS_H
#define OFFLOADCC_SUPPORT_FINDINGS_H

#include "offloadcc/Support/Warnings.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"

namespace offloadcc {

struct PlacedMessage {
  /// Absolute. Empty for a message that has no place.
  std::string File;
  /// From 1. The column counts characters.
  unsigned Line = 0, Column = 0;
  /// Without the switch that Clang prints after it.
  std::string Message;

  friend auto operator<=>(const PlacedMessage &,
                          const PlacedMessage &) = default;
};

/// Turns the bytes Old, at Offset in File, into New.
struct Replacement {
  std::string File;
  unsigned Offset;
  std::string Old, New;

  friend auto operator<=>(const Replacement &, const Replacement &) = default;
};

struct Finding {
  PlacedMessage What;
  bool IsError;
  /// Nothing for a message that has no `-Woffload-NAME` switch.
  std::optional<Warning> Rule;
  /// The file that was being linted. Absolute.
  std::string Input;
  /// As Clang prints it, with its notes.
  std::string Text = {};
  std::vector<PlacedMessage> Notes = {};
  std::vector<Replacement> Fix = {};
};

class FindingCollector : public clang::DiagnosticConsumer {
public:
  FindingCollector(clang::DiagnosticOptions &Style, llvm::StringRef Input);

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override;
  void EndSourceFile() override { Printer.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  std::vector<Finding> Findings;

private:
  std::string Input, Printed;
  llvm::raw_string_ostream Stream{Printed};
  clang::TextDiagnosticPrinter Printer;
  clang::LangOptions Dialect;
};

} // namespace offloadcc

#endif
