#include "offloadcc/Analysis/Symbolic/CertainAccesses.h"

namespace offloadcc {

bool hasNoGuard(const Symbols &Table, const Access &One) {
  if (One.Conditional || One.When.size() != 1 || !One.When.begin()->Exact)
    return false;
  const Facts &Holds = One.When.begin()->Holds;
  Facts OfLoops;
  for (const Polynomial &Fact : Holds)
    for (SymbolId Id : Fact.symbols())
      if (const Symbol &Loop = Table[Id]; Loop.Step)
        OfLoops.insert({Polynomial::of(Id) - *Loop.Least,
                        *Loop.Greatest - Polynomial::of(Id),
                        *Loop.Greatest - *Loop.Least});
  return llvm::all_of(Holds, [&](const Polynomial &Fact) {
    return !Table.varies(Fact) || OfLoops.contains(Fact);
  });
}

bool sweepsFixedRange(const Symbols &Table, const Polynomial &Value) {
  return llvm::all_of(Value.symbols(), [&](SymbolId Id) {
    return !Table.varies(Id) ||
           (Table[Id].Step && !Table.varies(*Table[Id].Least) &&
            !Table.varies(*Table[Id].Greatest));
  });
}

} // namespace offloadcc
