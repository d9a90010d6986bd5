// Walks a command line with Clang's option table, which says where each
// argument ends. So the value in `-o --lint` is never taken for a flag.
#ifndef OFFLOADCC_DRIVER_ARGUMENTS_H
#define OFFLOADCC_DRIVER_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Option/Arg.h"
#include <string>
#include <vector>

namespace offloadcc::driver {

/// Valid while \p Words is unchanged.
std::vector<const char *> pointersTo(llvm::ArrayRef<std::string> Words);

/// Clang and flang have different options.
enum class Language { C, Fortran };

/// Calls \p Visit with each of Clang's arguments in \p Args and its words. An
/// argument that lacks its value comes as null. Before each, \p Intercept is
/// shown the remaining words, and returns how many it takes for itself.
void forEachArgument(llvm::ArrayRef<const char *> Args,
                     llvm::function_ref<void(const llvm::opt::Arg *,
                                             llvm::ArrayRef<const char *>)>
                         Visit,
                     llvm::function_ref<unsigned(llvm::ArrayRef<const char *>)>
                         Intercept = nullptr,
                     Language Table = Language::C);

} // namespace offloadcc::driver

#endif
