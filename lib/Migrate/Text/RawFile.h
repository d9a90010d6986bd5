// A source file as its author sees it: with no macro expanded, and with every
// branch of its conditionals.
#ifndef OFFLOADCC_MIGRATE_TEXT_RAWFILE_H
#define OFFLOADCC_MIGRATE_TEXT_RAWFILE_H

#include "offloadcc/Migrate/Migration.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace offloadcc::migrate {

struct RawToken {
  /// Keywords are `raw_identifier` too.
  clang::tok::TokenKind Kind;
  unsigned Offset;
  llvm::StringRef Text;
  /// Whether it is on a line that starts with `#`.
  bool InDirective = false;

  unsigned end() const { return Offset + Text.size(); }
  bool isWord() const { return Kind == clang::tok::raw_identifier; }
};

/// A line that starts with `#`, with its continuations.
struct RawDirective {
  /// From the `#` on.
  llvm::ArrayRef<RawToken> Tokens;

  unsigned begin() const { return Tokens.front().Offset; }
  unsigned end() const { return Tokens.back().end(); }
  /// Word 0 is `pragma`, `if` or the like. Empty past the end.
  llvm::StringRef word(size_t Index) const {
    return Index + 1 < Tokens.size() ? Tokens[Index + 1].Text : "";
  }
};

/// An `#if` and its `#elif`s, `#else` and `#endif`. Branch `i` lies between
/// Lines[i] and Lines[i + 1].
struct Conditional {
  std::vector<const RawDirective *> Lines;

  /// The branch that holds \p Offset, if any does.
  std::optional<size_t> branchAt(unsigned Offset) const;
};

class RawFile {
public:
  /// \p Text must outlive this, and have a null byte after its end.
  RawFile(std::string Path, llvm::StringRef Text);
  RawFile(const RawFile &) = delete;

  std::string Path;
  llvm::StringRef Text;
  std::vector<RawToken> Tokens;
  std::vector<RawDirective> Directives;
  /// Each comes before those inside it.
  std::vector<Conditional> Conditionals;

  /// The index of the first token that starts at or after \p Offset.
  size_t tokenAt(unsigned Offset) const;
  /// Empty for an index that is out of range.
  llvm::StringRef word(size_t Index) const {
    return Index < Tokens.size() ? Tokens[Index].Text : "";
  }
  llvm::ArrayRef<RawToken> tokensIn(unsigned Begin, unsigned End) const;
  /// The tokens from \p First to \p Last on one line, without comments.
  std::string joined(size_t First, size_t Last) const;
  /// The index of the bracket that closes the one at \p Open, or else the
  /// number of tokens.
  size_t closing(size_t Open) const;
  const RawDirective *directiveAt(unsigned Offset) const;
  /// Whether \p Offset is under `#if 0`, and so is only a comment.
  bool isDisabled(unsigned Offset) const;

  /// The start of the line, which on the first is after any byte order mark.
  unsigned lineStart(unsigned Offset) const;
  /// The start of the line's CR LF or LF, or the end of the file.
  unsigned lineEnd(unsigned Offset) const;
  unsigned nextLine(unsigned Offset) const;
  llvm::StringRef indentAt(unsigned Offset) const;
  bool startsLine(unsigned Offset) const;
  /// The line end that is in use around \p Offset.
  llvm::StringRef newline(unsigned Offset) const;
  /// What one more level of nesting adds to a line.
  llvm::StringRef indentStep() const;
  /// The line, outside any conditional but an include guard, before which an
  /// `#include` belongs.
  unsigned preambleEnd() const;

  TextEdit replace(unsigned Begin, unsigned End, std::string New) const {
    return {{Path, Begin}, End - Begin, 0, std::move(New)};
  }
  /// Takes the blanks after the text too, or its lines if nothing else is on
  /// them.
  TextEdit remove(unsigned Begin, unsigned End) const;
};

} // namespace offloadcc::migrate

#endif
