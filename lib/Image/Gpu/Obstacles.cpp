// Finds what a GPU cannot do. The back end aborts on what it does not know, so
// everything that is not known to be fine is reported.
#include "Steps.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

bool isKnownIntrinsic(const Function &F) {
  static const StringSet<> Families = {
      "abs",        "assume",   "bitreverse", "bswap",     "canonicalize",
      "ceil",       "copysign", "ctlz",       "ctpop",     "cttz",
      "debugtrap",  "expect",   "fabs",       "floor",     "fma",
      "fmuladd",    "fptosi",   "fptoui",     "fshl",      "fshr",
      "invariant",  "is",       "lifetime",   "maximum",   "maximumnum",
      "maxnum",     "memcpy",   "memmove",    "memset",    "minimum",
      "minimumnum", "minnum",   "nearbyint",  "nvvm",      "objectsize",
      "ptrmask",    "rint",     "round",      "roundeven", "sadd",
      "scmp",       "smax",     "smin",       "smul",      "sqrt",
      "ssub",       "trap",     "trunc",      "uadd",      "ubsantrap",
      "ucmp",       "umax",     "umin",       "umul",      "usub",
      "vector"};
  return Families.contains(F.getName().split('.').second.split('.').first) ||
         F.getIntrinsicID() == Intrinsic::experimental_noalias_scope_decl;
}

std::string obstacleIn(const Function &F) {
  StringRef Name = F.getName();
  if (!F.isDeclaration())
    return F.isVarArg() ? "the variadic function '" + sourceName(F) + "'" : "";
  if (Name.starts_with(SystemPrefix) || isKnownIntrinsic(F) ||
      Name.starts_with("llvm.va_") || Name.starts_with("llvm.threadlocal."))
    return "";
  if (Name.starts_with("llvm.x86."))
    return "an x86 intrinsic";
  if (F.isIntrinsic())
    return ("the operation '" + Name.substr(strlen("llvm.")) + "'").str();
  if (Name.starts_with("__cxa_") &&
      (Name.contains("exception") || Name.contains("throw")))
    return "a C++ exception";
  if (Name.starts_with("__kmpc_"))
    return Name.contains("task") ? "an OpenMP task"
           : Name.contains("ordered") || Name.contains("dispatch_fini")
               ? "an ordered OpenMP loop"
               : ("the OpenMP construct that calls '" + Name + "'").str();
  if (Name == "printf" || Name == "__printf_chk")
    return "a printf whose result is used, or whose format CUDA's does not "
           "take";
  return Name == "__errno_location" ? "errno" : "'" + sourceName(F) + "'";
}

bool refersTo(const Constant &From, const GlobalVariable &Target,
              SmallPtrSetImpl<const Constant *> &Seen) {
  return !isa<Function>(From) &&
         any_of(From.operand_values(), [&](const Value *Part) {
           const auto *Next = dyn_cast<Constant>(Part);
           return Next == &Target || (Next && Seen.insert(Next).second &&
                                      refersTo(*Next, Target, Seen));
         });
}

std::string obstacleIn(const GlobalVariable &Global) {
  SmallPtrSet<const Constant *, 8> Seen;
  if (Global.isThreadLocal())
    return "the thread-local variable '" + sourceName(Global) + "'";
  if (Global.isDeclaration())
    return "the variable '" + sourceName(Global) +
           "', which no device code defines";
  if (refersTo(Global, Global, Seen))
    return "'" + sourceName(Global) +
           "', whose initial value holds its own address";
  return "";
}

std::string obstacleIn(const Type &Used) {
  if (Used.isX86_FP80Ty())
    return "long double";
  return Used.isFP128Ty() ? "__float128" : "";
}

/// Adds the obstacles in \p Used, and in the initial values that it leads to.
void collect(const Value &Used, SmallPtrSetImpl<const Value *> &Seen,
             SmallVectorImpl<std::string> &Found) {
  Found.push_back(obstacleIn(*Used.getType()));
  if (!isa<Constant>(Used) || isa<ConstantData>(Used) ||
      !Seen.insert(&Used).second)
    return;
  if (const auto *F = dyn_cast<Function>(&Used))
    return Found.push_back(obstacleIn(*F));
  if (isa<BlockAddress>(Used))
    return Found.push_back("a computed goto");
  if (isa<GlobalIFunc>(Used))
    return Found.push_back("a function with a version for each processor");
  if (const auto *Global = dyn_cast<GlobalVariable>(&Used))
    Found.push_back(obstacleIn(*Global));
  for (const Value *Part : cast<Constant>(Used).operand_values())
    collect(*Part, Seen, Found);
}

std::string placeOf(const Instruction &Step) {
  const DILocation *Place = Step.getDebugLoc();
  return Place && Place->getLine()
             ? (" at " + Place->getFilename() + ":" + Twine(Place->getLine()))
                   .str()
             : "";
}

std::string trace(const Function &Entry, const Reachability &Reached,
                  Instruction &Step, StringRef Obstacle) {
  SmallVector<std::string> Chain;
  for (Function *F = Step.getFunction(); F; F = Reached.callerOf(F)) {
    std::string Name = sourceName(*F);
    bool IsOurs =
        Name.empty() || StringRef(Name).contains("offloadcc") || isOutlined(*F);
    if (F != &Entry && !IsOurs)
      Chain.push_back("'" + Name + "'");
  }
  StringRef Place = Entry.getFnAttribute(PlaceAttribute).getValueAsString();
  std::string Text = Place.empty() ? "the constructor of a device global"
                                   : ("the region at " + Place).str();
  for (const std::string &Name : reverse(Chain))
    Text += " calls " + Name + ", which";
  return (Text + " uses " + Obstacle + placeOf(Step)).str();
}

} // namespace

Obstacles findObstacles(Module &M) {
  Obstacles All;
  SmallPtrSet<const Value *, 32> Seen;
  SmallPtrSet<const Function *, 32> Scanned;
  auto Scan =
      [&](Function &F,
          function_ref<std::string(Instruction &, StringRef)> Describe) {
        if (!Scanned.insert(&F).second)
          return;
        for (Instruction &Step : instructions(F)) {
          SmallVector<std::string> Found = {obstacleIn(*Step.getType())};
          for (const Value *Operand : Step.operand_values())
            collect(*Operand, Seen, Found);
          // libdevice has assembly of its own.
          if (auto *Call = dyn_cast<CallBase>(&Step);
              Call && Call->isInlineAsm() &&
              cast<InlineAsm>(Call->getCalledOperand())
                  ->getConstraintString()
                  .contains("dirflag"))
            Found.push_back("x86 assembly");
          for (const std::string &Obstacle : Found)
            if (!Obstacle.empty() && !All.contains(Obstacle))
              All[Obstacle] = Describe(Step, Obstacle);
        }
      };
  for (Function &Entry : M) {
    if (Entry.getCallingConv() != CallingConv::PTX_Kernel)
      continue;
    Reachability Reached(Entry);
    for (Function *F : Reached.functions())
      Scan(*F, [&](Instruction &Step, StringRef Obstacle) {
        return trace(Entry, Reached, Step, Obstacle);
      });
  }

  // What only a table or a pointer leads to.
  for (Function &F : M)
    Scan(F, [&](Instruction &Step, StringRef Obstacle) {
      return ("'" + sourceName(F) + "' uses " + Obstacle + placeOf(Step)).str();
    });
  for (const GlobalVariable &Global : M.globals()) {
    SmallVector<std::string> Found;
    if (!Global.isDeclaration())
      collect(Global, Seen, Found);
    for (const std::string &Obstacle : Found)
      if (!Obstacle.empty())
        All.emplace(Obstacle, "device code uses " + Obstacle);
  }
  return All;
}

} // namespace offloadcc::image::gpu
