// The data clauses and directives that an array's Mapping calls for.
#ifndef OFFLOADCC_TEST_DIFFERENTIAL_DATA_H
#define OFFLOADCC_TEST_DIFFERENTIAL_DATA_H

#include "Region.h"

namespace differential {

struct Section {
  Text Start, Length;
};

/// The elements that the iterations [R.Low, R.High) may touch.
Section sectionOf(const Region &R, const Array &A);

/// The number of elements in the array's block, in terms of n and m.
Text lengthOf(const Array &A);

/// The data clauses of R.Current, whose body has been drawn.
Text drawDataClauses(Region &R);

/// The host changes an element of an array that is on the device.
Text drawHostUpdate(Region &R);

/// The text that goes around some code.
struct Bracket {
  Text Open, Close;

  void addInner(const Text &InnerOpen, const Text &InnerClose) {
    Open += InnerOpen;
    Close.insert(0, InnerClose);
  }
};

/// What maps data around the constructs of `work`, and around its calls.
Bracket drawDataInWork(Region &R);
Bracket drawDataInCaller(Region &R);

/// The header and first statements of a loop that sets `lo` and `hi`.
Text chunkLoop(const Region &R);

} // namespace differential

#endif
