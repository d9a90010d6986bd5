#include "Sizes.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc::rules {

QualType elementOf(const ASTContext &Context, QualType Type) {
  const ArrayType *Array = Context.getAsArrayType(Type);
  return Array ? Array->getElementType() : Type->getPointeeType();
}

int64_t sizeOf(const ASTContext &Context, QualType Type) {
  return Type.isNull() || Type->isIncompleteType() ||
                 !Type->isConstantSizeType()
             ? 0
             : Context.getTypeSizeInChars(Type).getQuantity();
}

const UnaryExprOrTypeTraitExpr *findSizeFactor(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return Size->getKind() == UETT_SizeOf ? Size : nullptr;
  const auto *Product = dyn_cast<BinaryOperator>(E);
  if (!Product || Product->getOpcode() != BO_Mul)
    return nullptr;
  const UnaryExprOrTypeTraitExpr *Left = findSizeFactor(Product->getLHS());
  return Left ? Left : findSizeFactor(Product->getRHS());
}

std::pair<std::vector<const Expr *>, int64_t>
allocationSize(const ASTContext &Context, const Expr *Source) {
  Source = Source->IgnoreParenCasts();
  if (const auto *New = dyn_cast<CXXNewExpr>(Source);
      New && New->getArraySize() && New->getNumPlacementArgs() == 0)
    return {{*New->getArraySize()}, sizeOf(Context, New->getAllocatedType())};
  const auto *Call = dyn_cast<CallExpr>(Source);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getBuiltinID() ||
      !llvm::is_contained({"malloc", "calloc"}, Callee->getName()))
    return {};
  return {{Call->arg_begin(), Call->arg_end()}, 1};
}

} // namespace offloadcc::rules
