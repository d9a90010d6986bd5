// Mends what the compilers of icc's day accepted and Clang rejects. Clang's own
// errors say where; the mended file is then parsed again.
#ifndef OFFLOADCC_TRANSLATE_REPAIRS_H
#define OFFLOADCC_TRANSLATE_REPAIRS_H

#include "offloadcc/Rewrite/Edits.h"
#include "clang/Basic/Diagnostic.h"
#include <functional>

namespace clang {
class DeclStmt;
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
  /// Call once parsing has ended.
  bool found();
  std::string mendedFile() const;

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  bool isMending() const {
    return !Changes.empty() || !Preamble.empty() || !Deferred.empty();
  }
  void mend(const clang::Diagnostic &Info);
  void declareImplicitFunctions();
  unsigned endOfScope(unsigned Index, clang::tok::TokenKind Or) const;
  void insertBefore(unsigned Index, llvm::StringRef Word);
  void markTemplate(const clang::Diagnostic &Info, unsigned Start);
  void dropRange(clang::CharSourceRange Range, unsigned Before = 0);
  void declareProcedure(unsigned Name);
  void addressStream(const clang::Diagnostic &Info);
  void dropLateAlignment(unsigned Last);
  void spellNull(unsigned Index);
  void renameLocal(unsigned Name);
  void qualifyInstantiation(const clang::Diagnostic &Info, unsigned Name);
  void dropHostStatement(unsigned Name);
  bool includeHeaderFor(unsigned Name);
  bool addOnce(const std::string &Line);
  void splitInitialisers(const clang::Stmt *Body);
  void split(const clang::DeclStmt &Declaration);
  void shareConstants(const clang::Diagnostic &Info, unsigned Use);
  void castToDeclared(const clang::Diagnostic &Info, unsigned Name);
  void castToFunction(const clang::Diagnostic &Info, unsigned Keyword);
  void compareWithNull(unsigned Operator);
  void dropHintBefore(unsigned Index);
  void dropInnerSimd(unsigned Index);

  clang::DiagnosticConsumer &Next;
  clang::Sema *Semantics = nullptr;
  const TokenLog *Log = nullptr;
  Edits Changes;
  /// Lines to go before the file's first.
  std::set<std::string> Preamble;
  /// Mends that need tokens which had yet to be read at their error.
  std::vector<std::function<void()>> Deferred;
  bool ShowedError = false;
};

} // namespace offloadcc

#endif
