// Collects generated statements.
#ifndef OFFLOADCC_LOWER_CODE_H
#define OFFLOADCC_LOWER_CODE_H

#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "offloadcc/Lower/Lower.h"
#include "llvm/ADT/StringMap.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace offloadcc {

/// The user's expressions arrive expanded, so no macro of the user's may expand
/// in these statements: `#define stride 4` must leave `share.stride` alone.
class Code {
public:
  /// Code for a kernel spells the user's expressions with the kernel's \p
  /// Changes. Code for the host has none.
  explicit Code(const Program &P, const Edits *Changes = nullptr)
      : P(P), Changes(Changes) {}

  template <class... Args>
  void line(fmt::format_string<Args...> Format, Args &&...Values) {
    addLine(fmt::format(Format, std::forward<Args>(Values)...));
  }
  /// Adds text that has its own layout, and in which macros do expand.
  void verbatim(const std::string &More);

  /// \p E, in parentheses unless it needs none.
  std::string spell(const clang::Expr *E);
  std::string spell(TokenRange Tokens);
  /// \p F with no parentheses around it, as in `n > 0 ? n : 0`.
  std::string spell(const Formula &F);
  /// \p E as an offloadcc_index, or \p Default if it is null.
  std::string index(const clang::Expr *E, llvm::StringRef Default = "0");
  /// \p E as an `int`.
  std::string integer(const clang::Expr *E);

  /// A name that this object has not given before: `offloadcc_items`, and then
  /// `offloadcc_items2`. \p Role is one word that no header of ours has taken.
  std::string fresh(llvm::StringRef Role);
  /// The same for a derivedName().
  std::string fresh(llvm::StringRef Name, llvm::StringRef Role);
  /// For code inside the scope of \p Outer, which must not hide its names.
  void avoidNamesOf(const Code &Outer) { TimesGiven = Outer.TimesGiven; }

  bool empty() const { return Earlier.empty() && Text.empty(); }
  std::string str() const;

  const Program &P;
  /// Ends each fresh name, to keep apart two objects whose code shares a scope.
  std::string Suffix;

private:
  void addLine(const std::string &Line);
  std::string numbered(const std::string &Name);

  const Edits *Changes;
  /// All up to the last verbatim text, and the lines since.
  std::string Earlier, Text;
  llvm::StringMap<unsigned> TimesGiven;
};

/// Names something that belongs to the user's variable \p Name: for `i` and
/// `first`, `offloadcc_i_first`. \p Role has no underscore, and ends no other
/// name of ours, so no two results are alike.
std::string derivedName(llvm::StringRef Name, llvm::StringRef Role);

/// The last name in \p Data, for derivedName(): `p` for `s->p[i]`.
std::string shortNameOf(const clang::Expr *Data);

/// The most negative number has no literal, and comes as a subtraction.
std::string integerLiteral(const llvm::APSInt &Value);

} // namespace offloadcc

#endif
