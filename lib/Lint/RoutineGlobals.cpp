// -Woffload-undeclared-global: a global that an OpenACC routine uses, and that
// no directive gives to the device.
#include "Rules.h"
#include "offloadcc/Plan/InlinedGlobals.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

using CK = ClauseKind;

class RoutineGlobals {
public:
  explicit RoutineGlobals(const Program &P) : P(P) {}

  /// Says that the calls that follow have \p Globals.
  void assume(VariableSet Globals) {
    if (Globals != Given)
      Seen.clear();
    Given = std::move(Globals);
  }

  void visitCalls(const Uses &Used) {
    // A lambda that is written here has been looked at with the rest.
    for (const auto &[Call, Callee] : Used.Calls)
      if (!Callee || !Used.Lambdas.contains(Callee->getParent()))
        visit(Callee);
  }

  void visit(const FunctionDecl *Function) {
    const FunctionDecl *Defined =
        Function ? Function->getDefinition() : nullptr;
    if (!Defined || Defined->isTemplated() || !Seen.insert(Defined).second ||
        P.Context.getSourceManager().isInSystemHeader(Defined->getLocation()))
      return;
    if (const Directive *Routine = P.routineOf(Defined);
        Routine && Routine->has(CK::Bind))
      return;
    const Uses &Used = collectUses(P, Defined->getBody());
    for (const Use &U : Used.Variables) {
      if (!U.Variable->isFileVarDecl() || !U.Where || needsNoCapture(P, U) ||
          U.How == Effect::Unevaluated || P.Mapped.contains(U.Variable) ||
          Given.contains(U.Variable) ||
          U.Variable->getType().isConstant(P.Context) ||
          !Reported.insert(U.Variable).second)
        continue;
      std::string Name = U.Variable->getNameAsString();
      P.Diags.warn(
          Warning::UndeclaredGlobal, U.Where->getSourceRange(),
          fmt::format("'{}' runs on the device, which has no copy of '{}'",
                      Defined->getNameAsString(), Name));
      bool IsTemporary =
          Used.Changed.contains(U.Variable) && Used.Constructs.empty();
      P.Diags.note(
          U.Variable->getLocation(),
          IsTemporary
              ? "make it a local variable or a parameter, as parallel calls "
                "would race on one device copy"
              : fmt::format("add '#pragma acc declare create({0})' here, and "
                            "'update device({0})' after the host sets it",
                            Name));
    }
    visitCalls(Used);
  }

private:
  const Program &P;
  llvm::DenseSet<const Decl *> Seen, Reported;
  VariableSet Given;
};

} // namespace

void lintRoutineGlobals(const Program &P) {
  RoutineGlobals Finder(P);
  for (const Construct &D : P.Constructs)
    if (D.isCompute() && !D.isLEO()) {
      Finder.assume(inlinedGlobals(P, D));
      Finder.visitCalls(collectUses(P, D.Body));
    }
  Finder.assume({});
  // Under nvc's names, one that no other file can call has been dealt with.
  for (const auto &[Function, Routine] : P.Routines)
    if (!P.Opts.Nvc ||
        (Function->isExternallyVisible() && !Function->isInlined()))
      Finder.visit(Function);
}

} // namespace offloadcc::rules
