// Each rule stays quiet unless the code alone shows the fault.
#ifndef OFFLOADCC_LINT_RULES_H
#define OFFLOADCC_LINT_RULES_H

#include "FileFacts.h"
#include "offloadcc/Lint/Lint.h"
#include "offloadcc/Plan/Plan.h"

namespace offloadcc::rules {

void lintListedLength(const Program &P, const Construct &D, const Clause &C,
                      const DataRef &Ref);
void lintListedPointerArray(const Program &P, const Construct &D,
                            const Clause &C, const DataRef &Ref);
void lintRoutineGlobals(const Program &P);

void lintUnlistedPointers(const Program &P, const ConstructPlan &Plan);
void lintImplicitPointerArrays(const Program &P, const ConstructPlan &Plan);
void lintRaces(const Program &P, const ConstructPlan &Plan);
void lintPortability(FileFacts &Code, const ConstructPlan &Plan);

void lintLengthUnits(FileFacts &Code, const Listing &Item);
void lintSectionBounds(FileFacts &Code, const Listing &Item);
void lintCopyable(FileFacts &Code, const Listing &Item);
void lintRepeatedTransfer(FileFacts &Code, const Listing &Item);

/// \p Region runs on the device.
std::vector<StrayAccess> findStrayAccesses(FileFacts &Code,
                                           const Construct &Region);
void lintLoopBounds(FileFacts &Code, const Construct &Region);
void lintMembersAreSent(FileFacts &Code, const Construct &Region);
void lintImplicitCopies(FileFacts &Code, const Construct &Region);
void lintRepeatedImplicitCopies(FileFacts &Code, const Construct &Region);

void lintLoopIsShared(FileFacts &Code, const Construct &C);
void lintPrivates(FileFacts &Code, const Construct &C);
void lintReductions(FileFacts &Code, const Construct &C);

/// Follows data between the host and the device.
void lintDataFlow(FileFacts &Code, const clang::FunctionDecl &Function);

} // namespace offloadcc::rules

#endif
