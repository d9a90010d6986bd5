// icc compiles any intrinsic whatever the flags, and Clang only those of the
// processor that it is told of.
#ifndef OFFLOADCC_ICC_INTRINSICS_H
#define OFFLOADCC_ICC_INTRINSICS_H

#include "clang/AST/ASTContext.h"

namespace offloadcc {

struct ProcessorNeed {
  /// The x86-64 level, from 2 to 4, that a file's intrinsics need beyond what
  /// its flags give. 0 if there is none.
  unsigned Level = 0;
  /// The first call that needs that level.
  clang::SourceLocation Call = {};
};

ProcessorNeed findProcessorNeed(const clang::ASTContext &Context);

} // namespace offloadcc

#endif
