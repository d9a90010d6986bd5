// Mends what the compilers of icc's day accepted and Clang rejects. Clang's own
// errors say where; the mended file is then parsed again. A repair keeps the
// meaning that the code had under icc, and says what it did.
#ifndef OFFLOADCC_ICC_REPAIRS_H
#define OFFLOADCC_ICC_REPAIRS_H

#include "offloadcc/Directive/Diagnostics.h"
#include "offloadcc/Source/Revisions.h"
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

  /// Call before parsing starts. Without it, nothing is mended.
  void watch(clang::Sema &Actions, const TokenLog &Tokens) {
    Semantics = &Actions;
    Log = &Tokens;
  }
  /// Call once parsing has ended. Returns whether messages have been held back.
  /// If so, it reports the repairs and adds the mended file to \p Texts, or
  /// else gives an error.
  bool conclude(Diagnostics &Diags, Revisions &Texts);

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  /// One of Clang's errors, and the entry that it points at.
  struct Error {
    const clang::Diagnostic &Info;
    unsigned Index;
  };
  struct Message {
    clang::SourceLocation Where;
    std::string Text;
  };
  /// Mends an error once its note has come, or gives false.
  using NoteRepair = std::function<bool(const clang::Diagnostic &Note)>;

  bool isMending() const {
    return !Changes.empty() || !Preamble.empty() || !Deferred.empty() ||
           Awaited || !Refused.empty();
  }
  void mend(const clang::Diagnostic &Info);
  void say(unsigned Index, std::string Text);
  void awaitNote(Error At, NoteRepair Repair);
  void settle(const clang::Diagnostic *Note);
  unsigned endOfScope(unsigned Index, clang::tok::TokenKind Or) const;
  void insertBefore(unsigned Index, llvm::StringRef Word);
  void spellNull(unsigned Index);
  bool addOnce(const std::string &Line);
  bool includeHeaderFor(unsigned Name);
  void declareImplicitFunctions();
  void dropHostStatement(unsigned Name);
  void splitInitialisers(const clang::Stmt *Body);
  void split(const clang::DeclStmt &Declaration);

  void findUndeclared(Error At);
  void qualifyMember(Error At);
  void includeHeader(Error At);
  void markTypename(Error At);
  void markTemplate(Error At);
  void markMemberTemplate(Error At);
  void markConstexpr(Error At);
  void giveMainResult(Error At);
  void dropQualification(Error At);
  void dropRepeatedDefault(Error At);
  void addressStream(Error At);
  void dropLateAlignment(Error At);
  void declareProcedure(Error At);
  void compareWithCharacter(Error At);
  void renameLocal(Error At);
  void qualifyInstantiation(Error At);
  void jumpPastInitialisers(Error At);
  void shareConstant(Error At);
  void compareWithNull(Error At);
  void convertInitialiser(Error At);
  void castToFunction(Error At);
  void dropHint(Error At);
  void dropInnerSimd(Error At);

  clang::DiagnosticConsumer &Next;
  clang::Sema *Semantics = nullptr;
  const TokenLog *Log = nullptr;
  Edits Changes;
  /// Lines to go before the file's first.
  std::set<std::string> Preamble;
  /// Mends that need tokens which had yet to be read at their error.
  std::vector<std::function<void()>> Deferred;
  std::optional<std::pair<Message, NoteRepair>> Awaited;
  /// The constants to list, by the last entry of an OpenMP directive.
  std::map<unsigned, std::set<std::string>> Shared;
  /// What was done, and the errors that were held back but cannot be mended.
  std::vector<Message> Done, Refused;
  bool ShowedError = false;
};

} // namespace offloadcc

#endif
