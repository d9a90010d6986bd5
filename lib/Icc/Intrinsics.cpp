#include "offloadcc/Icc/Intrinsics.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {
namespace {

unsigned levelOf(StringRef Feature) {
  if (Feature.starts_with("avx512"))
    return 4;
  if (llvm::is_contained({"avx", "avx2", "fma", "bmi", "bmi2", "f16c"},
                         Feature))
    return 3;
  return llvm::is_contained({"sse3", "ssse3", "sse4.1", "sse4.2", "crc32"},
                            Feature)
             ? 2
             : 0;
}

class IntrinsicFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit IntrinsicFinder(const ASTContext &Context) : Context(Context) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (D && Context.getSourceManager().isInSystemHeader(D->getLocation()))
      return true;
    // A function with its own target is called only where that is available.
    if (Function &&
        (Function->hasAttr<TargetAttr>() || Function->isTemplated() ||
         (Function->isInlined() && !Function->isUsed())))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    StringRef Needs;
    if (unsigned Builtin = Call->getBuiltinCallee())
      Needs = Context.BuiltinInfo.getRequiredFeatures(Builtin);
    else if (Callee && Callee->hasAttr<AlwaysInlineAttr>() &&
             Callee->hasAttr<TargetAttr>())
      Needs = Callee->getAttr<TargetAttr>()->getFeaturesStr();
    for (StringRef Choices : llvm::split(Needs, ','))
      if (StringRef Feature = Choices.split('|').first.trim("( )");
          levelOf(Feature) > Found.Level &&
          !Context.getTargetInfo().hasFeature(Feature))
        Found = {levelOf(Feature), Call->getExprLoc()};
    return true;
  }

  ProcessorNeed Found;

private:
  const ASTContext &Context;
};

} // namespace

ProcessorNeed findProcessorNeed(const ASTContext &Context) {
  IntrinsicFinder Calls(Context);
  Calls.TraverseDecl(Context.getTranslationUnitDecl());
  return Calls.Found;
}

} // namespace offloadcc
