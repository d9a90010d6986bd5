// The order in which a file's directives are lowered.
#include "ArraySyntax.h"
#include "Atomic.h"
#include "CheckMarkers.h"
#include "Compute.h"
#include "DataDirectives.h"
#include "Declarations.h"
#include "Locals.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// Gives the construct's statements an operation of their own. Returns false
/// after an error.
bool enclose(Builder &B, Construct &Each) {
  const Directive &Written = Each.Written;
  bool IsMissing = false;
  if (Written.isLoop())
    Each.Body = encloseLoopAfter(B, Each.Anchor, IsMissing);
  else if (Each.End)
    Each.Body = encloseBetween(B, Each.Anchor, Each.End);
  if (Each.Body) {
    // raiseLoops() leaves alone what has an attribute.
    Each.Body->setAttr("offloadcc.construct", B.getUnitAttr());
    return true;
  }
  if (IsMissing)
    B.Job.Diags.error(Written.At,
                      "'" + Written.Name + "' must be followed by a DO loop");
  else if (Written.Kind != DirectiveKind::Loop ||
           Written.find(ClauseKind::Private))
    B.Job.Diags.error(
        Written.At, "a branch enters or leaves this '" + Written.Name + "'",
        "it must hold whole statements, and no RETURN, EXIT, CYCLE "
        "or GO TO may cross its ends");
  else if (!Written.find(ClauseKind::Seq))
    B.Job.Diags.warn(Warning::SequentialLoop, Written.At,
                     "this loop runs in order, as a branch leaves it");
  return !B.Job.Diags.hasErrors();
}

bool contains(const Construct &Outer, const Construct &Inner) {
  return Outer.Body && Outer.Body->isProperAncestor(Inner.Anchor);
}

void lowerFunction(Builder &B, func::FuncOp Function) {
  IRRewriter Rewriter(B.getContext());
  std::ignore = eraseUnreachableBlocks(Rewriter, Function->getRegions());
  std::list<Construct> All = bindDirectives(B, Function);
  using enum DirectiveKind;
  for (Construct &Each : All) {
    if (B.Job.Diags.hasErrors())
      return;
    if (Each.Written.Kind == Atomic)
      lowerAtomic(B, Each);
  }
  for (Construct &Each : All)
    if ((Each.Written.isCompute() || Each.Written.isLoop() ||
         Each.Written.Kind == HostData) &&
        !enclose(B, Each))
      return;

  // Each compute construct and each loop outside one, with the loops in it.
  llvm::MapVector<const Construct *, SmallVector<const Construct *>> Units;
  for (const Construct &Each : All) {
    auto *Unit = llvm::find_if(
        Units, [&](const auto &Outer) { return contains(*Outer.first, Each); });
    DirectiveKind Kind = Each.Written.Kind;
    if (Unit != Units.end() && Kind != Loop && Kind != Atomic &&
        Unit->first->Written.isCompute())
      return B.Job.Diags.error(Each.Written.At,
                               "'" + Each.Written.Name +
                                   "' cannot be inside a compute construct");
    if (Unit != Units.end() && Kind == Loop && Each.Body)
      Unit->second.push_back(&Each);
    else if (Each.Written.isLoop() && Each.Body)
      Units[&Each].push_back(&Each);
    else if (Each.Written.isCompute())
      Units[&Each];
  }

  for (const Construct &Each : All)
    if (Each.Written.Kind == HostData)
      lowerHostData(B, Each, All);
  for (Construct &Each : All)
    if (!Each.Body && Each.Written.Kind != Loop && Each.Written.Kind != Atomic)
      lowerDataDirective(B, Each);
  for (Construct &Each : All) {
    if (Each.End)
      Each.End->erase();
    if (Each.Body)
      Each.Body->setLoc(Each.Anchor->getLoc());
    std::exchange(Each.Anchor, nullptr)->erase();
  }
  for (const auto &[Outer, Loops] : Units) {
    if (B.Job.Diags.hasErrors())
      return;
    if (Outer->Written.isCompute())
      lowerCompute(B, *Outer, Loops);
    else
      lowerOrphan(B, Loops);
  }
}

bool hasMarkers(func::FuncOp Function) {
  return llvm::any_of(allOf<fir::CallOp>(Function), [](fir::CallOp Call) {
    return calleeName(Call).starts_with("_QPoffloadcc_mark_");
  });
}

} // namespace

bool lowerModule(ModuleOp Module, Compilation &Job) {
  Module.getContext()
      ->loadDialect<scf::SCFDialect, cf::ControlFlowDialect,
                    LLVM::LLVMDialect>();
  Builder B(Module, Job);
  if ((!Job.Source.Directives.empty() || Job.Opts.Checks) &&
      !prepareArraySyntax(B))
    return false;
  lowerDeclarations(B);
  if (!Job.Source.Directives.empty())
    markReadOnlyArguments(B);
  for (auto Function : llvm::to_vector(Module.getOps<func::FuncOp>())) {
    if (!Job.Source.Directives.empty())
      zeroUnsetScalars(B, Function);
    if (hasMarkers(Function))
      lowerFunction(B, Function);
    // The checker reports such a local, as other compilers would keep its copy.
    if (!Job.Opts.Checks && !Job.Diags.hasErrors() &&
        Function.getName() != "_QQmain")
      unmapLocalsOnReturn(B, Function);
  }
  Job.Diags.printInfo();
  if (Job.Diags.hasErrors())
    return false;
  finishDeclarations(B);
  if (Job.Opts.Checks)
    for (auto Function : llvm::to_vector(Module.getOps<func::FuncOp>()))
      markAccesses(B, Function);
  return !Job.Diags.hasErrors() && succeeded(verify(Module));
}

} // namespace offloadcc::fortran
