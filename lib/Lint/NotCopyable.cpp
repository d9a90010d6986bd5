// -Woffload-not-copyable: objects whose bytes are not all that they are.
#include "Rules.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

/// The first standard container that an object of \p Type is or holds.
const CXXRecordDecl *findOwner(QualType Type) {
  const CXXRecordDecl *Class = nullptr;
  bool IsFound = hasSubobject(Type, [&](const Subobject &Part) {
    Class = Part.Type->getAsCXXRecordDecl();
    return Class && Class->hasDefinition() && isStandardOwner(*Class);
  });
  return IsFound ? Class : nullptr;
}

/// The first call, in a region of \p Scope, that needs more than the bytes of a
/// part of \p Data.
const CallExpr *findDependentCall(const Program &P, const Construct &Scope,
                                  const Expr *Data) {
  if (!Scope.isCompute()) {
    for (const Construct *Child : Scope.Children)
      if (const CallExpr *Found = findDependentCall(P, *Child, Data))
        return Found;
    return nullptr;
  }
  const CallExpr *Found = nullptr;
  forEachStatement(P, Scope.Body, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Method =
        Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee())
             : nullptr;
    if (Found || !Method || Method->isStatic())
      return;
    const Expr *Object = operandsOf(*Call).first;
    const Expr *Root = Object ? rootOf(Object) : nullptr;
    if (!Root || !isSameExpression(Root, Data))
      return;
    bool Dispatches =
        Method->isVirtual() && !Method->getDevirtualizedMethod(Object, false);
    bool ReachesHeap =
        isStandardOwner(*Method->getParent()) &&
        !llvm::is_contained({"size", "empty"}, Method->getNameAsString());
    if (Dispatches || ReachesHeap)
      Found = Call;
  });
  return Found;
}

void reportNotCopyable(const Program &P, SourceRange Where, const Expr *Data,
                       QualType Type, const CallExpr *Use) {
  const CXXRecordDecl *Owner = findOwner(Type);
  if (Use && cast<CXXMethodDecl>(Use->getDirectCallee())->isVirtual())
    Owner = nullptr;
  P.Diags.warn(
      Warning::NotCopyable, Where,
      fmt::format("'{}' is copied byte for byte, but {}",
                  isa<CXXThisExpr>(Data) ? "this" : P.text(Data),
                  Owner ? "a 'std::" + Owner->getNameAsString() +
                              "' keeps its contents elsewhere, on the host"
                        : "its virtual functions are the host's"));
  if (Use)
    P.Diags.note(Use->getSourceRange(), "the device uses it here");
  P.Diags.note(Where, Owner
                          ? "take a pointer to its elements, as with 'data()', "
                            "and map that with a length"
                          : "send the data in a struct without virtual "
                            "functions, or make the class 'final'");
}

} // namespace

void lintCopyable(FileFacts &Code, const Listing &Item) {
  const Program &P = Code.P;
  const Expr *Data = Item.base();
  if (!P.Context.getLangOpts().CPlusPlus || P.Opts.Managed ||
      !(Item.By->copiesIn() || Item.By->copiesOut()))
    return;
  QualType Type = Data->getType();
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  const CXXRecordDecl *Class =
      P.Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return;
  // A class of the user's is often copied for the sake of its plain members.
  const CallExpr *Use = findDependentCall(P, *Item.In, Data);
  if (Use || isStandardOwner(*Class))
    reportNotCopyable(P, Item.Ref->Range, Data, Type, Use);
}

void lintImplicitCopies(FileFacts &Code, const Construct &Region) {
  const Program &P = Code.P;
  if (!P.Context.getLangOpts().CPlusPlus)
    return;
  VariableSet Seen = collectUses(P, Region.Body).Locals;
  bool SawThis = false;
  forEachStatement(P, Region.Body, [&](const Stmt *S) {
    if (const auto *This = dyn_cast<CXXThisExpr>(S);
        This && !std::exchange(SawThis, true) &&
        !clauseCovering(Code.P, Region, This) && !Code.mapsByRoutine())
      if (const CallExpr *Call = findDependentCall(P, Region, This))
        reportNotCopyable(P, Region.Location, This,
                          This->getType()->getPointeeType(), Call);
    const auto *Use = dyn_cast<DeclRefExpr>(S);
    if (!Use || !variableOf(Use) || !Use->getType()->isRecordType() ||
        !Seen.insert(variableOf(Use)) || clauseCovering(Code.P, Region, Use) ||
        P.Marked.contains(variableOf(Use)) ||
        P.Context.getSourceManager().isInSystemHeader(
            Use->getDecl()->getLocation()))
      return;
    if (const CallExpr *Call = findDependentCall(P, Region, Use))
      reportNotCopyable(P, Use->getSourceRange(), Use, Use->getType(), Call);
  });
}

} // namespace offloadcc::rules
