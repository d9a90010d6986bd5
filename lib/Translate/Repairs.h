// Mends what the compilers of icc's day accepted and Clang rejects. Clang's own
// errors say where; the mended file is then parsed again.
#ifndef OFFLOADCC_TRANSLATE_REPAIRS_H
#define OFFLOADCC_TRANSLATE_REPAIRS_H

#include "offloadcc/Rewrite/Edits.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class Sema;
} // namespace clang

namespace offloadcc {

/// Passes messages on until the first error that it can mend. Those after it
/// may follow from it, and any that do not will come again.
class Repairs : public clang::DiagnosticConsumer {
public:
  explicit Repairs(clang::DiagnosticConsumer &Next) : Next(Next) {}

  /// Call before parsing starts.
  void watch(clang::Sema &Actions, const TokenLog &Tokens) {
    Semantics = &Actions;
    Log = &Tokens;
  }
  const Edits &edits() const { return Changes; }

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  void mend(const clang::Diagnostic &Info);
  void shareConstants(const clang::Diagnostic &Info, unsigned Use);
  void castToDeclared(const clang::Diagnostic &Info, unsigned Name);
  void compareWithNull(unsigned Operator);
  void dropHintBefore(unsigned Index);
  void dropInnerSimd(unsigned Index);

  clang::DiagnosticConsumer &Next;
  clang::Sema *Semantics = nullptr;
  const TokenLog *Log = nullptr;
  Edits Changes;
  bool ShowedError = false;
};

} // namespace offloadcc

#endif
