// Changes to the source, as a value, and the text that results from them.
//
// An edit is placed by token, so it can land in a macro or a header. That macro
// is then written out expanded, and that header in place of its `#include`. All
// other text stays as the user wrote it, and `#line` marks keep its numbering.
#ifndef OFFLOADCC_SOURCE_EDITS_H
#define OFFLOADCC_SOURCE_EDITS_H

#include "offloadcc/Source/TokenLog.h"
#include <map>
#include <optional>
#include <set>

namespace offloadcc {

/// Inner code is edited first: what is added later goes further out.
class Edits {
public:
  struct Edit {
    std::string Before, After;
    std::optional<std::string> Instead;
    /// The last entry that Instead stands for.
    unsigned Last = 0;
    /// Whether renderMoved() writes what Instead stands for elsewhere.
    bool IsMoved = false;

    bool operator==(const Edit &) const = default;
  };

  /// Drops the edits already in \p Range.
  void replace(TokenRange Range, std::string Text);
  /// The same for statements that have moved, with the comment after them.
  void replaceMoved(TokenRange Range, std::string Text);
  void surround(TokenRange Range, const std::string &Before,
                const std::string &After);

  /// The edits in \p Range.
  Edits within(TokenRange Range) const;
  /// Puts \p Others in place of the edits in \p Range.
  void assign(TokenRange Range, const Edits &Others);

  const Edit *at(unsigned Index) const;
  bool touches(TokenRange Range) const;
  bool empty() const { return ByEntry.empty(); }
  bool operator==(const Edits &) const = default;

private:
  std::map<unsigned, Edit> ByEntry;
};

/// Where a stretch of rendered text came from. It lasts until the next.
struct TextOrigin {
  /// In the rendered text.
  unsigned Offset;
  clang::SourceLocation From;
  /// Whether the text is a copy of what starts at From. Otherwise it was
  /// written for the token there.
  bool IsCopy;
};

/// The whole main file. \p Origins, if given, gets them in order.
std::string renderFile(const TokenLog &Tokens, const Edits &Changes,
                       std::vector<TextOrigin> *Origins = nullptr);

/// Statements that are to be put at entry \p Destination. They leave their
/// preprocessor directives behind, and keep the macros and the packing that
/// they had. The result may end in a comment, so a new line must follow.
std::string renderMoved(const TokenLog &Tokens, const Edits &Changes,
                        TokenRange Range, unsigned Destination);

/// An expression, macro-expanded, on one line. \p Macros gets the names in it
/// that must not be expanded again, as `n` in `#define n grid.n`.
std::string renderExpression(const TokenLog &Tokens, const Edits &Changes,
                             TokenRange Range, std::set<std::string> &Macros);

/// \p Text with each of \p Macros undefined around it.
std::string withoutMacros(std::string Text,
                          const std::set<std::string> &Macros);

/// A `#line` mark, on a line of its own.
std::string lineMark(const TokenLog &Tokens, clang::SourceLocation Location);

std::string stringLiteral(llvm::StringRef Text);

} // namespace offloadcc

#endif
