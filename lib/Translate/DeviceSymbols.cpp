#include "DeviceSymbols.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace offloadcc {

void listDeviceSymbols(const Program &P, ArrayRef<const VarDecl *> NamedGlobals,
                       Translation &Result) {
  ASTNameGenerator Linkage(P.Context);
  llvm::StringSet<> Listed;
  Listed.insert_range(Result.DeviceGlobals);
  auto Add = [&](const ValueDecl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable ? Variable->isStaticLocal() || Variable->hasLocalStorage() ||
                       Variable->getTLSKind()
                 : isa<CXXMethodDecl, CXXDeductionGuideDecl>(D))
      return;
    std::vector<std::string> &List =
        Variable ? Result.DeviceGlobals : Result.DeviceFunctions;
    if (std::string Name = Linkage.getName(D);
        !Name.empty() && Listed.insert(Name).second)
      List.push_back(Name);
  };
  llvm::for_each(P.Marked, Add);
  for (const ValueDecl *D : P.Marked)
    if (!isa<CXXDeductionGuideDecl>(D))
      llvm::append_range(Result.MarkedSymbols,
                         isa<CXXConstructorDecl, CXXDestructorDecl>(D)
                             ? Linkage.getAllManglings(D)
                             : std::vector{Linkage.getName(D)});
  // A region may be given a pointer to one.
  for (const auto &[Routine, Marking] : P.Routines)
    if (!Routine->isTemplated() && Routine->isDefined())
      Add(Routine);
  llvm::for_each(P.Mapped, Add);
  llvm::for_each(NamedGlobals, Add);
}

} // namespace offloadcc
