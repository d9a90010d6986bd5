// Whether a value is still the same when OpenMP reads it later than the
// original did.
#ifndef OFFLOADCC_MIGRATE_STABILITY_H
#define OFFLOADCC_MIGRATE_STABILITY_H

#include "Unit.h"

namespace offloadcc::migrate {

/// False only if the host's part of \p Code, with all that it calls, writes
/// nothing but the variables that \p Code names.
bool mayWriteUnseen(const Unit &U, Uses Code);

/// Whether code that does not name the operands of \p E may change its value.
bool isExposed(const Program &P, const clang::Expr *E);

} // namespace offloadcc::migrate

#endif
