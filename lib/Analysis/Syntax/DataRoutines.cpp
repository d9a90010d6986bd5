#include "offloadcc/Analysis/Syntax/DataRoutines.h"

using namespace clang;

namespace offloadcc {
namespace {

using enum DataRoutine;

constexpr std::pair<llvm::StringLiteral, DataRoutine> Routines[] = {
    {"acc_copyin", Maps},
    {"acc_copyin_async", Maps},
    {"acc_pcopyin", Maps},
    {"acc_present_or_copyin", Maps},
    {"acc_create", Maps},
    {"acc_create_async", Maps},
    {"acc_pcreate", Maps},
    {"acc_present_or_create", Maps},
    {"acc_map_data", Maps},
    {"acc_malloc", Allocates},
    {"cudaMalloc", Allocates},
    {"cudaMallocManaged", Allocates},
    {"acc_deviceptr", FindsDeviceAddress},
    {"acc_attach", WritesDeviceCopy},
    {"acc_attach_async", WritesDeviceCopy},
    {"acc_memcpy_to_device", WritesDeviceCopy},
    {"acc_memcpy_to_device_async", WritesDeviceCopy},
};

} // namespace

std::optional<DataRoutine> dataRoutineOf(const FunctionDecl *Callee) {
  if (Callee && Callee->getIdentifier() && Callee->isExternC())
    for (auto [Name, Kind] : Routines)
      if (Callee->getName() == Name)
        return Kind;
  return std::nullopt;
}

bool usesMappingRoutines(ASTContext &Context) {
  return llvm::any_of(Routines, [&](const auto &Routine) {
    return Routine.second != Allocates &&
           llvm::any_of(Context.getTranslationUnitDecl()->lookup(
                            &Context.Idents.get(Routine.first)),
                        [](const Decl *D) { return D->isReferenced(); });
  });
}

} // namespace offloadcc
