// Everything that the preprocessor gave the parser, in order, with the pragmas
// and includes between. An index in it names a place even inside a macro.
#ifndef OFFLOADCC_SOURCE_TOKENLOG_H
#define OFFLOADCC_SOURCE_TOKENLOG_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseMap.h"
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
class Stmt;
} // namespace clang

namespace offloadcc {

/// The entries from First to Last, both included.
struct TokenRange {
  unsigned First, Last;

  bool operator==(const TokenRange &) const = default;
  bool contains(unsigned Index) const {
    return First <= Index && Index <= Last;
  }
};

class TokenLog {
public:
  enum class Role : char {
    Code,
    /// Any `#pragma` or `_Pragma`.
    Pragma,
    /// A macro-expanded token of the Pragma before it. Only the pragmas that
    /// are parsed have these.
    InPragma,
    Include,
    /// The end of the file that an Include entered.
    EndOfInclude,
  };

  struct Entry {
    clang::Token Token;
    Role Is = Role::Code;
  };

  struct Line {
    /// What follows `#pragma`, or the full path of the included file.
    std::string Text;
    /// The end of a line that starts with `#`.
    clang::SourceLocation End;
    /// The file that an include entered, unless it was skipped.
    clang::FileID Entered = {};
    /// The index of the matching EndOfInclude, or else the include's own.
    unsigned Last = 0;
    bool Angled = false;
  };

  /// What a pragma sets for the code after its own statement.
  enum class Setting { None, Macro, Packing, FloatingPoint };

  struct MacroChange {
    /// The index of the entry after the change.
    unsigned Next;
    const clang::IdentifierInfo *Name;
  };

  explicit TokenLog(const clang::Preprocessor &PP) : PP(PP) {}

  std::vector<Entry> Entries;
  /// By the index of a Pragma or an Include.
  llvm::DenseMap<unsigned, Line> Lines;
  /// The text of conditional groups that were not taken.
  std::vector<clang::SourceRange> Skipped;
  /// Each `#define`, `#undef` and `pop_macro`, in order.
  std::vector<MacroChange> MacroChanges;
  /// The pragmas that have a Setting, in order.
  std::vector<unsigned> Settings;

  unsigned size() const { return Entries.size(); }
  const Entry &operator[](unsigned Index) const { return Entries[Index]; }
  clang::SourceLocation location(unsigned Index) const {
    return Entries[Index].Token.getLocation();
  }
  const Line &line(unsigned Index) const { return Lines.find(Index)->second; }

  Setting settingAt(unsigned Index) const;
  /// Whether the entry is a pragma whose text starts with the words of \p Name,
  /// such as "omp simd".
  bool isPragma(unsigned Index, llvm::StringRef Name) const;
  /// Whether the entry is `#pragma unroll`, `#pragma nounroll` or the like.
  bool isUnrollHint(unsigned Index) const;

  /// The entry at \p Location, or the last one before it.
  unsigned indexOf(clang::SourceLocation Location) const;
  TokenRange rangeOf(clang::SourceRange Range) const {
    return {indexOf(Range.getBegin()), indexOf(Range.getEnd())};
  }
  /// A whole statement, with its pragmas and its semicolon.
  TokenRange statement(const clang::Stmt *S) const;
  /// The pragma at \p Index and the InPragma entries after it.
  TokenRange pragma(unsigned Index) const;
  /// The first Code entry after \p Index.
  unsigned nextCode(unsigned Index) const;

  std::string spelling(unsigned Index) const;
  /// Whether a space must or did part this token from the entry before it.
  bool needsSpaceBefore(unsigned Index) const;
  /// The tokens of \p Range on one line.
  std::string text(TokenRange Range) const;

  const clang::Preprocessor &PP;

private:
  mutable llvm::DenseMap<clang::SourceLocation, unsigned> ByLocation;
  mutable unsigned Indexed = 0;
};

/// \p Stem, or a name like it, that nothing in the file has used.
std::string unusedName(const TokenLog &Tokens, std::string Stem);

} // namespace offloadcc

#endif
