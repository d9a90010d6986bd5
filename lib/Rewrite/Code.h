// Collects generated statements.
#ifndef OFFLOADCC_REWRITE_CODE_H
#define OFFLOADCC_REWRITE_CODE_H

#include "offloadcc/Analysis/Formula.h"
#include "offloadcc/Rewrite/Rewrite.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace offloadcc {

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
  /// Adds text that has its own layout.
  void verbatim(const std::string &More) { Text += More; }

  /// \p E, in parentheses unless it needs none.
  std::string spell(const clang::Expr *E);
  std::string spell(const Formula &F) {
    return F.spell([this](const clang::Expr *E) { return spell(E); });
  }
  /// \p E as an offloadcc_index, or \p Default if it is null.
  std::string index(const clang::Expr *E, llvm::StringRef Default = "0");

  /// A name that this object has not given before.
  std::string fresh(llvm::StringRef Stem) {
    return fmt::format("offloadcc_{}_{}{}", Stem.str(), Suffix, Names++);
  }

  bool empty() const { return Text.empty(); }
  std::string str() const { return withoutMacros(Text, Macros); }

  const Program &P;
  /// Keeps apart the names of two objects whose code shares a scope.
  std::string Suffix;

private:
  void addLine(const std::string &Line);

  const Edits *Changes;
  std::string Text;
  std::set<std::string> Macros;
  int Depth = 1;
  unsigned Names = 0;
};

/// `A | B`, or `0`.
inline std::string joinFlags(const std::vector<std::string> &Flags) {
  return Flags.empty() ? "0" : fmt::format("{}", fmt::join(Flags, " | "));
}

} // namespace offloadcc

#endif
