// Shows Clang's parser something that it accepts for each of icc's extensions.
#ifndef OFFLOADCC_ICC_ICCDIALECT_H
#define OFFLOADCC_ICC_ICCDIALECT_H

#include "offloadcc/Frontend/TokenFilter.h"
#include "llvm/ADT/StringSet.h"

namespace offloadcc {

class IccDialect : TokenFilter {
public:
  IccDialect(clang::Preprocessor &PP, Reading &Result);

  Shown follow(bool AtFileScope);

private:
  struct Bracket {
    bool IsSquare;
    ArraySection Section;
    /// Each `?` that has yet to meet its colon.
    unsigned Conditionals = 0;
  };

  Shown followBrackets();
  Shown followName(bool AtFileScope);
  Shown respell(const std::string &Word);
  bool isRestrictQualifier() const;

  std::vector<Bracket> Brackets;
  /// The names of icc's that the program declares for itself.
  llvm::StringSet<> Declared;
};

} // namespace offloadcc

#endif
