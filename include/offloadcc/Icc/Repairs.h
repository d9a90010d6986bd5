// Repairs what the compilers of icc's day accepted and Clang rejects. Clang's
// own errors say where; the repaired file is then parsed again. A repair keeps
// the meaning that the code had under icc, and says what it did.
#ifndef OFFLOADCC_ICC_REPAIRS_H
#define OFFLOADCC_ICC_REPAIRS_H

#include "offloadcc/Directive/Diagnostics.h"
#include "offloadcc/Source/Revisions.h"

namespace clang {
class Sema;
} // namespace clang

namespace offloadcc {

class Repairer;

/// Passes messages on until the first error that it can repair. Those after it
/// may follow from it, and any that do not will come again.
class Repairs : public clang::DiagnosticConsumer {
public:
  explicit Repairs(clang::DiagnosticConsumer &Next);
  ~Repairs() override;

  /// Call before parsing starts. Without it, nothing is repaired.
  void watch(clang::Sema &Actions, const TokenLog &Tokens, const Options &Opts);
  /// Call once parsing has ended. Returns whether messages have been held back.
  /// If so, it reports the repairs and adds the repaired file to \p Texts, or
  /// else gives an error.
  bool conclude(Diagnostics &Diags, Revisions &Texts);
  /// Takes the edits, and the lines that must come before the file.
  using Taker =
      llvm::function_ref<void(const Edits &, llvm::ArrayRef<std::string>)>;
  /// The same, for a caller that applies the repairs itself.
  bool conclude(Diagnostics &Diags, Taker Take);

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  clang::DiagnosticConsumer &Next;
  /// Null before watch() and after conclude().
  std::unique_ptr<Repairer> Work;
  bool ShowedError = false;
};

} // namespace offloadcc

#endif
