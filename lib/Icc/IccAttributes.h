// Shows Clang's parser something that it accepts for each of icc's attributes.
// By now `__declspec(...)` has been expanded to `__attribute__((...))`.
#ifndef OFFLOADCC_ICC_ICCATTRIBUTES_H
#define OFFLOADCC_ICC_ICCATTRIBUTES_H

#include "IccFilter.h"

namespace offloadcc {

class IccAttributes : public IccFilter {
public:
  using IccFilter::IccFilter;

  Shown follow(Position) override;

private:
  Shown followName();
  Shown followArgument();
  Shown alignType();
  void endAttribute();
  clang::Token stringToken(llvm::StringRef Contents) const;

  /// Parentheses open since `__attribute__`, or -1 outside one.
  int Depth = -1;
  /// The entry of the name whose arguments are being read.
  unsigned Name = 0;
  enum { Other, Target, CardNumber, Align, Vector } Kind = Other;
  /// The arguments of the last `align`, with their parentheses.
  std::optional<TokenRange> Alignment;
  /// The entry that ended the last attribute list.
  unsigned ListEnd = 0;
};

} // namespace offloadcc

#endif
