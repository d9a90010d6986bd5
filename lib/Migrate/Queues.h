// Turns OpenACC's queues and LEO's signals into `nowait` and `depend`.
//
// A queue lasts across functions and threads, and its directives map their data
// at once. An OpenMP task is ordered only among its siblings, and maps its data
// when it runs. So a function keeps its asynchrony only if it waits for all of
// it itself, and the host leaves the data alone until then. Otherwise each of
// its directives runs to its end, which is one of the orders that were allowed.
#ifndef OFFLOADCC_MIGRATE_QUEUES_H
#define OFFLOADCC_MIGRATE_QUEUES_H

#include "Rewrite.h"

namespace offloadcc::migrate {

/// Learns which functions lead to a directive.
void learnOffloadingFunctions(Unit &U);

/// Whether \p D is asynchronous as written.
bool isQueued(const Program &P, const Directive &D);

/// Orders \p New, the translation of \p D, among the function's other tasks.
/// Call last, for each directive outside the regions.
void addOrdering(Rewrite &Out, const Construct &D, Replacement &New);

} // namespace offloadcc::migrate

#endif
