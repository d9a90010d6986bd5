// Diagnostics as plain data, which outlives the parse that made it.
#ifndef OFFLOADCC_SUPPORT_FINDINGS_H
#define OFFLOADCC_SUPPORT_FINDINGS_H

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Support/Error.h"

namespace offloadcc::driver {

struct Remark {
  /// Absolute. Empty for a message that has no place.
  std::string File;
  /// From 1. The column counts characters.
  unsigned Line = 0, Column = 0;
  std::string Message;

  friend auto operator<=>(const Remark &, const Remark &) = default;
};

struct Edit {
  std::string File;
  unsigned Offset;
  std::string Old, New;

  friend auto operator<=>(const Edit &, const Edit &) = default;
};

struct Finding {
  Remark What;
  bool IsError;
  /// `offload-NAME`, or empty for a message with no such switch.
  std::string Rule;
  /// The file that was being checked. Absolute.
  std::string Input;
  /// As Clang prints it, with its notes.
  std::string Text = {};
  std::vector<Remark> Notes = {};
  std::vector<Edit> Fix = {};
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

/// SARIF 2.1.0. Paths under the current folder are relative to it.
std::string toSarif(llvm::ArrayRef<Finding> Findings, bool IsComplete);

/// Rewrites each file whole or not at all. Gives the number of findings fixed.
llvm::Expected<unsigned> applyFixes(llvm::ArrayRef<Finding> Findings);

} // namespace offloadcc::driver

#endif
