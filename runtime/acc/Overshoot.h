// A section that was inferred from guarded accesses may run past its object,
// into other objects or into memory that does not exist.
#ifndef OFFLOADCC_RUNTIME_ACC_OVERSHOOT_H
#define OFFLOADCC_RUNTIME_ACC_OVERSHOOT_H

#include "acc/Pieces.h"
#include "core/Context.h"

namespace offloadcc::rt {

/// Cuts off what cannot belong to the object that \p Each points into.
void clipToObject(Context &Target, Piece &Each);

/// Keeps what the device's copy of \p Each holds when the queue gets here.
void saveDeviceBytes(const Queue &On, Piece &Each);

/// Copies back only the elements that have changed since saveDeviceBytes().
void downloadChanged(const Queue &On, const Piece &Each);

} // namespace offloadcc::rt

#endif
