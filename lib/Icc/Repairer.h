// The repairs of one parse. Repairer.cpp has the table of them, and the other
// Repair*.cpp files have the repairs themselves.
#ifndef OFFLOADCC_ICC_REPAIRER_H
#define OFFLOADCC_ICC_REPAIRER_H

#include "offloadcc/Directive/Diagnostics.h"
#include "offloadcc/Icc/Repairs.h"
#include "offloadcc/Source/Revisions.h"
#include <functional>

namespace clang {
class DeclStmt;
class Sema;
} // namespace clang

namespace offloadcc {

class Repairer {
public:
  Repairer(clang::Sema &Actions, const TokenLog &Log, const Options &Opts)
      : Actions(Actions), Log(Log), Opts(Opts) {}

  /// Applies the first repair in the table that suits the error.
  void repair(const clang::Diagnostic &Info);
  /// Applies the repairs that need the whole file.
  void repairAtEnd();
  /// Call for each message, with null unless it is a note, and at the end.
  void settle(const clang::Diagnostic *Note);
  /// Whether some error has been repaired or held back.
  bool hasWork() const {
    return !Changes.empty() || !Preamble.empty() || !Deferred.empty() ||
           Awaited || !Refused.empty();
  }
  /// Reports the repairs and gives them to \p Take, or gives an error.
  void revise(Diagnostics &Diags, Repairs::Taker Take);
  const TokenLog &tokens() const { return Log; }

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
  /// Repairs an error once its note has come, or gives false.
  using NoteRepair = std::function<bool(const clang::Diagnostic &Note)>;

  struct Row;

  static llvm::ArrayRef<Row> table();
  void say(unsigned Index, std::string Text);
  void awaitNote(Error At, NoteRepair Repair);
  unsigned endOfScope(unsigned Index, clang::tok::TokenKind Or) const;
  void insertBefore(unsigned Index, llvm::StringRef Word);
  void spellNull(unsigned Index);
  bool isInFile(const std::string &Line) const;
  llvm::StringRef missingHeader(unsigned Name) const;
  void splitInitialisers(const clang::Stmt *Body);
  void split(const clang::DeclStmt &Declaration);

  // The conditions of the table's rows.
  bool isRestrict(Error At) const;
  bool isInheritedMember(Error At) const;
  bool lacksHeader(Error At) const;

  // The repairs.
  void declareRestrict(Error At);
  void dropHostStatement(Error At);
  void declareImplicitFunctions();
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
  void storeThroughConst(Error At);
  void dropHint(Error At);
  void dropInnerSimd(Error At);

  clang::Sema &Actions;
  const TokenLog &Log;
  const Options &Opts;
  Edits Changes;
  /// Lines to go before the file's first.
  std::set<std::string> Preamble;
  /// Repairs that need tokens which had yet to be read at their error.
  std::vector<std::function<void()>> Deferred;
  std::optional<std::pair<Message, NoteRepair>> Awaited;
  /// The constants to list, by the last entry of an OpenMP directive.
  std::map<unsigned, std::set<std::string>> Shared;
  /// What was done, and the errors that were held back but cannot be repaired.
  std::vector<Message> Done, Refused;
};

} // namespace offloadcc

#endif
