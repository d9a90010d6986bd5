// Collects generated statements.
#ifndef OFFLOADCC_LOWER_CODE_H
#define OFFLOADCC_LOWER_CODE_H

#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "offloadcc/Lower/Lower.h"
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

  /// A name that this object has not given before. Unlike a kernel's name, it
  /// never ends with an underscore and a number.
  std::string fresh(llvm::StringRef Stem) {
    return fmt::format("offloadcc_{}{}{}{}", Stem.str(), Names++,
                       Suffix.empty() ? "" : "_", Suffix);
  }

  bool empty() const { return Earlier.empty() && Text.empty(); }
  std::string str() const;

  const Program &P;
  /// Keeps apart the names of two objects whose code shares a scope. Ends with
  /// an underscore.
  std::string Suffix;

private:
  void addLine(const std::string &Line);

  const Edits *Changes;
  /// All up to the last verbatim text, and the lines since.
  std::string Earlier, Text;
  int Depth = 1;
  unsigned Names = 0;
};

/// The user's \p Name as a part of a generated one: `i` for `i`, and `4nest`
/// for `nest`. No two names, and no word of ours, give the same text.
inline std::string namePart(llvm::StringRef Name) {
  return (Name.size() > 1 ? std::to_string(Name.size()) : "") + Name.str();
}

/// The most negative number has no literal, and comes as a subtraction.
std::string integerLiteral(const llvm::APSInt &Value);

/// `A | B`, or `0`.
inline std::string joinFlags(const std::vector<std::string> &Flags) {
  return Flags.empty() ? "0" : fmt::format("{}", fmt::join(Flags, " | "));
}

} // namespace offloadcc

#endif
