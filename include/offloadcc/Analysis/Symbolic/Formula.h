// An expression that an analysis wants the generated code to evaluate.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_FORMULA_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_FORMULA_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>
#include <variant>
#include <vector>

namespace clang {
class Expr;
} // namespace clang

namespace offloadcc {

/// Text that is valid as C and as C++, around expressions of the user's. How
/// those are spelled depends on where the formula is put.
struct Formula {
  std::vector<std::variant<std::string, const clang::Expr *>> Pieces;

  bool empty() const { return Pieces.empty(); }
  std::string
  spell(llvm::function_ref<std::string(const clang::Expr *)> Spell) const {
    std::string Text;
    for (const auto &Piece : Pieces)
      if (const auto *Literal = std::get_if<std::string>(&Piece))
        Text += *Literal;
      else
        Text += Spell(std::get<const clang::Expr *>(Piece));
    return Text;
  }
};

} // namespace offloadcc

#endif
