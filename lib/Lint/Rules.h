// Each rule stays quiet unless the code alone shows the fault.
#ifndef OFFLOADCC_LINT_RULES_H
#define OFFLOADCC_LINT_RULES_H

#include "FileFacts.h"

namespace offloadcc::rules {

void checkLengthUnits(FileFacts &Code, const Listing &Item);
void checkSectionBounds(FileFacts &Code, const Listing &Item);
void checkCopyable(FileFacts &Code, const Listing &Item);
void checkRepeatedTransfer(FileFacts &Code, const Listing &Item);

/// \p Region runs on the device.
void checkLoopBounds(FileFacts &Code, const Construct &Region);
void checkMembersAreSent(FileFacts &Code, const Construct &Region);
void checkImplicitCopies(FileFacts &Code, const Construct &Region);
void checkRepeatedImplicitCopies(FileFacts &Code, const Construct &Region);

void checkLoopIsShared(const Program &P, const Construct &C);
void checkReductions(FileFacts &Code, const Construct &C);

/// Follows data between the host and the device.
void checkDataFlow(FileFacts &Code, const clang::FunctionDecl &Function);

} // namespace offloadcc::rules

#endif
