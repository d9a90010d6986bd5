#ifndef OFFLOADCC_TRANSLATE_INSTANTIATE_H
#define OFFLOADCC_TRANSLATE_INSTANTIATE_H

#include "offloadcc/Frontend/Reader.h"

namespace clang {
class Sema;
} // namespace clang

namespace offloadcc {

/// Instantiates each function template, and each member of a class template,
/// that has a directive and that the file never uses. A member takes the
/// arguments that its class has been given. Otherwise each type is `double`,
/// and each number is 4.
void instantiateUnused(clang::Sema &Actions, const Reading &Read);

} // namespace offloadcc

#endif
