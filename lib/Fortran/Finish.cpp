// The steps on LLVM IR, between flang's code generation and its optimisation.
#include "Stages.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/Image/LoopMark.h"
#include "offloadcc/Image/Unit.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offloadcc::fortran {
namespace {

/// An innermost loop is marked in the way that LLVM's own vectoriser knows,
/// unless addVectorHints() has kept it from that with `disable`.
void markParallelAccesses(Function &F) {
  LLVMContext &Context = F.getContext();
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isInnermost() ||
        getBooleanLoopAttribute(L, "llvm.loop.pipeline.disable") ||
        !lineOfLoopMark(getIntLoopAttribute(L, LoopMarkName)))
      continue;
    MDNode *Group = MDNode::getDistinct(Context, {});
    for (BasicBlock *Block : L->blocks())
      for (Instruction &Step : *Block)
        if (isa<LoadInst, StoreInst>(Step))
          Step.setMetadata(LLVMContext::MD_access_group, Group);
    L->setLoopID(makePostTransformationMetadata(
        Context, L->getLoopID(), {LoopMarkName},
        MDNode::get(
            Context,
            {MDString::get(Context, "llvm.loop.parallel_accesses"), Group})));
  }
}

/// flang takes it that a procedure is done with its arguments when it returns,
/// but the runtime keeps their addresses, and may write to them later.
void allowCaptures(Function &F) {
  for (Argument &Each : F.args()) {
    Each.removeAttr(Attribute::Captures);
    Each.removeAttr(Attribute::NoAlias);
  }
}

/// Code that is inlined must not ask for more of the processor than its caller.
void adoptTarget(Function &Helper, const Function *Model) {
  for (StringRef Name : {"target-cpu", "target-features", "tune-cpu"}) {
    Helper.removeFnAttr(Name);
    if (Model && Model->hasFnAttribute(Name))
      Helper.addFnAttr(Model->getFnAttribute(Name));
  }
}

bool linkHelpers(Module &M) {
  if (none_of(M, [](const Function &F) {
        return F.getName().starts_with("offloadcc_fortran_");
      }))
    return true;
  SmallPtrSet<const Function *, 32> Own;
  for (const Function &F : M)
    if (!F.isDeclaration())
      Own.insert(&F);
  auto Model = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  if (!succeeded(linkPrimitives(M, privateFile("fortran/helpers.bc"))))
    return false;
  for (Function &F : M)
    if (!F.isDeclaration() && !Own.contains(&F))
      adoptTarget(F, Model == M.end() ? nullptr : &*Model);
  return true;
}

} // namespace

bool finishModule(Module &M, Compilation &Job, bool HasDebugInfo) {
  bool HasDirectives = !Job.Source.Directives.empty();
  UnitOptions Unit{.Globals = Job.Result.Globals,
                   .Functions = Job.Result.Routines,
                   .Marked = {},
                   .OptLevel = Job.OptLevel,
                   .OverridesOptNone = Job.Opts.OptimisesKernels};
  SmallPtrSet<Function *, 16> Bodies;
  for (const Lowered::Kernel &Each : Job.Result.Kernels) {
    Unit.Kernels.push_back(
        {Each.Name, Each.At.File + ":" + std::to_string(Each.At.Line)});
    Function *Body = M.getFunction(Each.Body);
    Body->addFnAttr(Attribute::AlwaysInline);
    Bodies.insert(Body);
  }
  for (Function &F : M) {
    if (HasDirectives && !Bodies.contains(&F) && !F.isIntrinsic() &&
        !is_contained(Job.Result.Routines, F.getName()))
      allowCaptures(F);
    if (HasDirectives && !F.isDeclaration())
      markParallelAccesses(F);
  }
  for (const std::string &Name : Job.Result.Constructors)
    appendToGlobalCtors(M, M.getFunction(Name), /*Priority=*/65535);
  if (Job.Opts.Checks) {
    addMarkedChecks(M);
    limitDebugInfo(M, HasDebugInfo ? DebugLevel::Full : DebugLevel::None);
  }
  if (!linkHelpers(M))
    return false;
  if (HasDirectives)
    embedUnit(M, *CloneModule(M), Unit);
  return true;
}

} // namespace offloadcc::fortran
