#ifndef OFFLOADCC_PLAN_VALIDATE_H
#define OFFLOADCC_PLAN_VALIDATE_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// Reports each of the directives that were \p Read that has no construct, as
/// in a default argument. It would otherwise be dropped.
void validateBinding(const Program &P, const std::deque<Directive> &Read);

/// Reports directives that stand in the wrong place, have the wrong statement
/// after them, or have operands of the wrong type. Returns whether plans can be
/// made, as they can after some errors, so that one run reports everything.
bool validate(const Program &P);

} // namespace offloadcc

#endif
