// The sizes of elements and of new blocks, for the rules about lengths.
#ifndef OFFLOADCC_LINT_SIZES_H
#define OFFLOADCC_LINT_SIZES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace offloadcc::rules {

/// The type of `x[0]` for an `x` of \p Type. Null if there is no such thing.
clang::QualType elementOf(const clang::ASTContext &Context,
                          clang::QualType Type);

/// In bytes. 0 if \p Type is null, or its size is not a constant.
int64_t sizeOf(const clang::ASTContext &Context, clang::QualType Type);

/// A `sizeof` that multiplies the whole of \p E, or null.
const clang::UnaryExprOrTypeTraitExpr *findSizeFactor(const clang::Expr *E);

/// The factors of the size of a new block, and the bytes in their unit: `n` and
/// 8 for `new double[n]`. The unit is 0 if \p Source is no allocation.
std::pair<std::vector<const clang::Expr *>, int64_t>
allocationSize(const clang::ASTContext &Context, const clang::Expr *Source);

} // namespace offloadcc::rules

#endif
