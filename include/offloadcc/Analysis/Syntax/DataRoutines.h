// The library routines that place data, under all of their names.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_DATAROUTINES_H
#define OFFLOADCC_ANALYSIS_SYNTAX_DATAROUTINES_H

#include "clang/AST/ASTContext.h"

namespace offloadcc {

enum class DataRoutine {
  /// `acc_copyin`, `acc_create` and `acc_map_data`.
  Maps,
  /// `acc_malloc`, which returns the address, and `cudaMalloc`, which stores
  /// it.
  Allocates,
  /// `acc_deviceptr`.
  FindsDeviceAddress,
  /// `acc_attach`, and `acc_memcpy_to_device`, which can do the same by hand.
  WritesDeviceCopy
};

/// \p Callee may be null.
std::optional<DataRoutine> dataRoutineOf(const clang::FunctionDecl *Callee);

/// Whether the file uses one of them, other than to allocate, so that data may
/// be present with no directive.
bool usesMappingRoutines(clang::ASTContext &Context);

} // namespace offloadcc

#endif
