// Where a directive is written: on a `#pragma` line, in a `_Pragma`, or in the
// argument of a macro that makes one.
#ifndef OFFLOADCC_MIGRATE_PRAGMASITE_H
#define OFFLOADCC_MIGRATE_PRAGMASITE_H

#include "Text/Pragma.h"
#include "UserFiles.h"

namespace offloadcc::migrate {

class PragmaSite {
public:
  /// \p Index is the pragma's entry in \p Tokens.
  PragmaSite(const UserFiles &Files, const TokenLog &Tokens, unsigned Index);

  /// Where Text is, or if that was not found, the use of the macro.
  FilePlace Place;
  Span Text;
  /// Whether it is in the definition of a macro.
  bool IsInMacro = false;

  /// The line, for a `#pragma`, or else null.
  const RawDirective *line() const;
  /// Puts \p New in the directive's place. Nothing if its form cannot hold so
  /// many lines. \p Next is the offset of the code whose indentation they take.
  std::optional<std::vector<TextEdit>> replace(const Lines &New,
                                               unsigned Next) const;
  /// Adds \p Clause to the end of the directive, if its form allows that.
  std::optional<TextEdit> addClause(const std::string &Clause) const;

private:
  bool findInCall(const Span &Call, llvm::StringRef Expanded);
  void bindParameters(llvm::ArrayRef<RawToken> Pattern,
                      llvm::StringRef Expanded);
  std::string withParameters(const std::string &Expanded) const;
  TextEdit replaceLine(Lines New, unsigned Next) const;

  enum class Form { Line, Operator, String, Words } Is = Form::Line;
  /// For String and Words, the call of the macro that has Text as an argument.
  Span Call;
  /// The `acc` of `#define ACC(words) PRAGMA(acc words)`.
  Span Prefix;
  /// The parameters and macros in Words, each with the tokens that it gave.
  std::vector<std::pair<std::string, std::vector<std::string>>> Bindings;
};

/// The places of all that looks like a directive in \p File, whether or not a
/// parse reaches it.
std::vector<unsigned> findDirectives(const RawFile &File);

} // namespace offloadcc::migrate

#endif
