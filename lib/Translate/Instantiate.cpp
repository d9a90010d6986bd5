#include "Instantiate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/Template.h"
#include "clang/Sema/TemplateDeduction.h"

using namespace clang;

namespace offloadcc {
namespace {

class TemplateFinder final : public DynamicRecursiveASTVisitor {
public:
  explicit TemplateFinder(const Reading &Read) : Read(Read) {}

  bool hasDirective(const FunctionDecl *Pattern) const {
    const Stmt *Body = Pattern ? Pattern->getBody() : nullptr;
    return Body && llvm::any_of(Read.Directives, [&](const Directive &D) {
             return Read.Tokens.rangeOf(Body->getSourceRange())
                 .contains(D.Token);
           });
  }

  llvm::SetVector<FunctionTemplateDecl *> Functions;
  llvm::SetVector<ClassTemplateDecl *> Classes;

  bool TraverseDecl(Decl *D) override {
    return (D && Read.Tokens.PP.getSourceManager().isInSystemHeader(
                     D->getLocation())) ||
           DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

private:
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->isTemplated() || !hasDirective(Function))
      return true;
    const auto *Class = dyn_cast<CXXRecordDecl>(Function->getParent());
    if (Class && Class->getDescribedClassTemplate())
      Classes.insert(Class->getDescribedClassTemplate()->getCanonicalDecl());
    else if (Function->getDescribedFunctionTemplate() &&
             !Function->getParent()->isDependentContext())
      Functions.insert(
          Function->getDescribedFunctionTemplate()->getCanonicalDecl());
    return true;
  }

  const Reading &Read;
};

TemplateArgumentListInfo sampleArguments(Sema &Actions,
                                         const TemplateDecl &Template) {
  ASTContext &Context = Actions.Context;
  SourceLocation Where = Template.getLocation();
  TemplateArgumentListInfo Arguments(Where, Where);
  for (const NamedDecl *Parameter : *Template.getTemplateParameters()) {
    const auto *Number = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    TemplateArgument Sample =
        Number ? TemplateArgument(
                     Actions
                         .ActOnIntegerConstant(
                             Where, Number->getType()->isBooleanType() ? 1 : 4)
                         .get(),
                     /*IsCanonical=*/false)
               : TemplateArgument(Context.DoubleTy);
    Arguments.addArgument(
        Actions.getTrivialTemplateArgumentLoc(Sample, {}, Where));
  }
  return Arguments;
}

} // namespace

void instantiateUnused(Sema &Actions, const Reading &Read) {
  TemplateFinder Found(Read);
  Found.TraverseDecl(Actions.Context.getTranslationUnitDecl());
  auto Define = [&](FunctionDecl *Function) {
    Actions.InstantiateFunctionDefinition(Function->getLocation(), Function,
                                          /*Recursive=*/true);
  };
  for (FunctionTemplateDecl *Template : Found.Functions) {
    if (llvm::any_of(Template->specializations(), [](const FunctionDecl *Each) {
          return Each->isDefined();
        }))
      continue;
    TemplateArgumentListInfo Arguments = sampleArguments(Actions, *Template);
    sema::TemplateDeductionInfo Info(Template->getLocation());
    FunctionDecl *Function = nullptr;
    if (Actions.DeduceTemplateArguments(Template, &Arguments, Function, Info) ==
        TemplateDeductionResult::Success)
      Define(Function);
  }
  for (ClassTemplateDecl *Template : Found.Classes) {
    SourceLocation Where = Template->getLocation();
    if (llvm::none_of(
            Template->specializations(),
            [](const CXXRecordDecl *Each) { return Each->hasDefinition(); })) {
      TemplateArgumentListInfo Arguments = sampleArguments(Actions, *Template);
      QualType Class = Actions.CheckTemplateIdType(
          ElaboratedTypeKeyword::None, TemplateName(Template), Where, Arguments,
          /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
      if (Class.isNull() || !Actions.isCompleteType(Where, Class))
        continue;
    }
    for (CXXRecordDecl *Class : llvm::to_vector(Template->specializations()))
      for (CXXMethodDecl *Method : llvm::to_vector(Class->methods()))
        if (!Method->isDefined() &&
            Found.hasDirective(Method->getInstantiatedFromMemberFunction()))
          Define(Method);
  }
}

} // namespace offloadcc
