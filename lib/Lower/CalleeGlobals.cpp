#include "offloadcc/Analysis/Syntax/Types.h"
#include "offloadcc/Lower/Lower.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// Collects the functions and variables that code names, written or implied.
class Mentions : public ConstDynamicRecursiveASTVisitor {
public:
  Mentions() { ShouldVisitImplicitCode = true; }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    return add(Name->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *Name) override {
    return add(Name->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *Call) override {
    // Whatever builds an object may call its destructor and virtual functions.
    for (const CXXMethodDecl *Method :
         Call->getConstructor()->getParent()->methods())
      if (Method->isVirtual() || isa<CXXDestructorDecl>(Method))
        add(Method);
    return add(Call->getConstructor());
  }

  bool add(const ValueDecl *D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->isDefined())
      Functions.insert(Function->getDefinition());
    else if (const auto *Variable = dyn_cast<VarDecl>(D))
      Variables.insert(Variable->getCanonicalDecl());
    return true;
  }

  llvm::SetVector<const FunctionDecl *> Functions;
  llvm::SetVector<const VarDecl *> Variables;
};

/// The arguments of offloadcc_use_host_global.
std::string describe(const VarDecl &Global) {
  PrintingPolicy Policy = Global.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Global.printQualifiedName(Out, Policy);
  // A member may be private, and a template has arguments to spell.
  if (mayHoldAddress(objectType(&Global)) ||
      objectType(&Global)->isIncompleteType() ||
      !Global.getDeclContext()->getRedeclContext()->isFileContext() ||
      isa<VarTemplateSpecializationDecl>(Global))
    return stringLiteral(Name) + ", 0, 0";
  return fmt::format("{}, (void *)&{}, sizeof {}", stringLiteral(Name), Name,
                     Name);
}

} // namespace

std::string shareCalleeGlobals(const Program &P) {
  Mentions Found;
  for (const Construct &D : P.Constructs)
    if (D.isCompute())
      Found.TraverseStmt(D.Body);
  for (const FunctionDecl *Routine : llvm::make_first_range(P.Routines))
    Found.add(Routine);
  for (const ValueDecl *Marked : P.Marked)
    Found.add(Marked);
  // A region's own text reaches globals through its arguments.
  Found.Variables.clear();
  for (size_t Next = 0; Next < Found.Functions.size(); ++Next)
    Found.TraverseDecl(Found.Functions[Next]);

  std::string Calls;
  for (const VarDecl *Global : Found.Variables)
    if (Global->isFileVarDecl() && !Global->getTLSKind() &&
        !isReadOnly(objectType(Global)) &&
        (P.Mapped.contains(Global) || P.Marked.contains(Global)))
      Calls +=
          fmt::format("  offloadcc_use_host_global({});\n", describe(*Global));
  if (Calls.empty())
    return "";
  return "\n__attribute__((constructor(101))) static void "
         "offloadcc_use_host_globals(void) {\n" +
         Calls + "}\n";
}

} // namespace offloadcc
