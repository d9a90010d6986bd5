// What only flang's parse tree and symbols know. Its headers make Symbols.cpp
// C++17, as they do Flang.cpp.
#ifndef OFFLOADCC_FORTRAN_SYMBOLS_H
#define OFFLOADCC_FORTRAN_SYMBOLS_H

#include "Stages.h"

namespace Fortran::parser {
struct Program;
} // namespace Fortran::parser
namespace Fortran::semantics {
class Scope;
} // namespace Fortran::semantics

namespace offloadcc::fortran {

/// nvfortran lets a procedure deallocate an argument with INTENT(IN), which is
/// therefore read as INTENT(INOUT).
void allowDeallocations(Fortran::parser::Program &Tree, Locator Locate,
                        Diagnostics &Diags);

/// Fills in Compilation::Declared and Compilation::ReadOnlyArguments.
void readSymbols(const Fortran::semantics::Scope &Within, Compilation &Job);

} // namespace offloadcc::fortran

#endif
