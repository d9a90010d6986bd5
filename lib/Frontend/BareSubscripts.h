// `copy(a[n])` is one element in OpenACC, and n elements to nvc.
#ifndef OFFLOADCC_FRONTEND_BARESUBSCRIPTS_H
#define OFFLOADCC_FRONTEND_BARESUBSCRIPTS_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// Makes lengths of the subscripts in the data clauses of \p D that cannot mean
/// one element, and warns. Every construct has been bound.
void readBareSubscripts(Program &P, Construct &D);

} // namespace offloadcc

#endif
