// Shows Clang's parser something that it accepts for each of icc's extensions.
#ifndef OFFLOADCC_ICC_ICCDIALECT_H
#define OFFLOADCC_ICC_ICCDIALECT_H

#include "IccFilter.h"
#include "llvm/ADT/StringSet.h"

namespace offloadcc {

class IccDialect : public IccFilter {
public:
  IccDialect(clang::Preprocessor &PP, Diagnostics &Diags, Reading &Result,
             IccExtensions &Found);

  Shown follow(Position At) override;

private:
  struct Bracket {
    bool IsSquare;
    ArraySection Section;
    /// Each `?` that has yet to meet its colon.
    unsigned Conditionals = 0;
  };

  Shown followBrackets();
  Shown followName(bool AtFileScope);
  Shown followSectionCall(SectionCall Kind);
  Shown respell(const std::string &Word);
  bool isRestrictQualifier() const;

  Diagnostics &Diags;
  IccExtensions &Found;
  std::vector<Bracket> Brackets;
  /// The names of icc's that the program declares for itself.
  llvm::StringSet<> Declared;
};

} // namespace offloadcc

#endif
