// Each rule stays quiet unless the code alone shows the fault.
#ifndef OFFLOADCC_LINT_RULES_H
#define OFFLOADCC_LINT_RULES_H

#include "Survey.h"

namespace offloadcc::rules {

void checkLengthUnits(Survey &Code, const Listing &Item);
void checkSectionBounds(Survey &Code, const Listing &Item);
void checkCopyable(Survey &Code, const Listing &Item);
void checkRepeatedTransfer(Survey &Code, const Listing &Item);

/// \p Region runs on the device.
void checkLoopBounds(Survey &Code, const Construct &Region);
void checkMembersAreSent(Survey &Code, const Construct &Region);
void checkImplicitCopies(Survey &Code, const Construct &Region);
void checkRepeatedImplicitCopies(Survey &Code, const Construct &Region);

void checkLoopIsShared(const Program &P, const Construct &C);
void checkReductions(Survey &Code, const Construct &C);

/// Follows data between the host and the device.
void checkDataFlow(Survey &Code, const clang::FunctionDecl &Function);

} // namespace offloadcc::rules

#endif
