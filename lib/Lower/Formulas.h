// Prints a formula as an expression that is valid in C and in C++.
#ifndef OFFLOADCC_LOWER_FORMULAS_H
#define OFFLOADCC_LOWER_FORMULAS_H

#include "offloadcc/Analysis/Symbolic/FormulaText.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace offloadcc {

/// \p Spell gives text that needs no parentheses around it. The result may need
/// them, as `n > 0 ? n : 0` does. A number has its exact value, but its type
/// may be `int`.
std::string printFormula(const Formula &F, const clang::LangOptions &Language,
                         ExpressionSpeller Spell);

} // namespace offloadcc

#endif
