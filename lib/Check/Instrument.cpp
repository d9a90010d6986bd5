#include "AccessPatterns.h"
#include "CallHooks.h"
#include "Calls.h"
#include "InferredBounds.h"
#include "MarkedAccesses.h"
#include "RaceMarkers.h"
#include "SourceNames.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/check.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace offloadcc::check;

namespace offloadcc {

namespace {

/// Defined beside each function that has checks.
constexpr StringLiteral MarkerPrefix = "offloadcc.checked.";

/// A store to a bit-field loads its neighbours only to put them back:
/// `*p = (*p & Others) | Value`.
bool onlyMergesBits(const LoadInst &Load) {
  using namespace PatternMatch;
  const Value *Merged = &Load;
  for (int Step = 0; Step < 2 && Merged->hasOneUse(); ++Step)
    Merged = Merged->user_back();
  return match(Merged,
               m_Or(m_And(m_Specific(&Load), m_ConstantInt()), m_Value())) &&
         any_of(Merged->users(), [&](const User *By) {
           return getLoadStorePointerOperand(By) == Load.getPointerOperand();
         });
}

/// Whether \p Pointer is the device address of one of a kernel's captures.
bool isCaptureAddress(const Value *Pointer, const SourceNames &Names) {
  const auto *Address = dyn_cast<LoadInst>(Pointer);
  const auto *Block = Address ? dyn_cast<LoadInst>(getUnderlyingObject(
                                    Address->getPointerOperand()))
                              : nullptr;
  return Block &&
         Names.variableName(Block->getPointerOperand()) == "offloadcc_args";
}

/// The variable in which a kernel keeps the scalar that \p Load fetches.
const AllocaInst *localCopyOf(const LoadInst &Load, const SourceNames &Names) {
  if (!isCaptureAddress(Load.getPointerOperand(), Names))
    return nullptr;
  const Value *Held = &Load;
  while (Held->hasOneUse() && isa<CastInst>(Held->user_back()))
    Held = Held->user_back();
  const auto *Store =
      Held->hasOneUse() ? dyn_cast<StoreInst>(Held->user_back()) : nullptr;
  return Store ? dyn_cast<AllocaInst>(Store->getPointerOperand()) : nullptr;
}

/// Whether a library function is known to leave the user's data alone, or has
/// hooks of its own.
bool isHarmless(StringRef Name) {
  for (StringRef Start : {"offloadcc_", "acc_", "_Offload_", "__kmpc_", "omp_",
                          "__cxa_", "__assert", "MPI_", "_FortranAioOutput"})
    if (Name.starts_with(Start))
      return true;
  return is_contained({"printf", "fprintf", "__printf_chk", "__fprintf_chk",
                       "puts", "fputs", "memcmp", "strlen", "strcmp"},
                      Name);
}

class Instrumenter {
public:
  /// \p Marked is null unless the front end has marked the accesses.
  Instrumenter(Module &M, const MarkedAccesses *Marked)
      : M(M), Marked(Marked), Builder(M.getContext()) {}

  void instrument(Function &F);

private:
  void announce(Value *Pointer, Value *Size, int Flags);
  void announce(Value *Pointer, Type *Accessed, bool Writes);
  void visitLoad(LoadInst &Load);
  void visitStore(StoreInst &Store);
  void visitCall(CallBase &Call);
  bool visitReader(CallBase &Call, StringRef Name);
  bool visitAllocator(CallBase &Call, StringRef Name);
  void visitLocal(AllocaInst &Local, ArrayRef<Instruction *> Returns);
  Value *asSize(Value *Number) {
    return Builder.CreateZExtOrTrunc(Number, Builder.getInt64Ty());
  }

  Module &M;
  const MarkedAccesses *Marked;
  IRBuilder<> Builder;
  /// Those of the current function.
  std::optional<SourceNames> Names;
  DominatorTree Dominators;
  DenseMap<const Value *, bool> Unmappable;
  /// A use of a kernel's copy of a scalar counts as a use of the original.
  DenseMap<const Value *, Value *> Originals;
  /// A copy and its original, from the load of the original until the store
  /// that gives the copy its first value.
  std::pair<const Value *, Value *> Pending;
};

void Instrumenter::announce(Value *Pointer, Value *Size, int Flags) {
  std::string Name = Marked ? Marked->lookup(&*Builder.GetInsertPoint()).str()
                            : Names->pathTo(Pointer);
  if (Marked && Name.empty())
    return;
  Value *Original = Originals.lookup_or(Pointer, Pointer);
  if (cannotBeMapped(Original, Unmappable))
    return;
  Flags |=
      patternFlags(*Builder.GetInsertPoint(), *Pointer, *Names, Dominators);
  emitCall(Builder, HostPrefix + "access",
           {Original, asSize(Size), siteAt(Builder, Name, Flags)});
}

void Instrumenter::announce(Value *Pointer, Type *Accessed, bool Writes) {
  const Instruction &Step = *Builder.GetInsertPoint();
  bool Polls = !Writes && (Step.isVolatile() || Step.isAtomic());
  announce(Pointer,
           Builder.getInt64(M.getDataLayout().getTypeStoreSize(Accessed)),
           (Writes ? OFFLOADCC_ACCESS_WRITES : 0) |
               (Polls ? OFFLOADCC_ACCESS_POLLS : 0) |

               (Accessed->isPointerTy() ? OFFLOADCC_ACCESS_POINTER : 0));
}

bool Instrumenter::visitAllocator(CallBase &Call, StringRef Name) {
  if (Call.arg_empty())
    return false;
  Value *First = Call.getArgOperand(0), *Size = nullptr;
  bool Frees = is_contained({"free", "realloc", "munmap"}, Name) ||
               Name.starts_with("_ZdlPv") || Name.starts_with("_ZdaPv");
  if (Frees && First->getType()->isPointerTy())
    emitCall(Builder, Prefix + "freed_at", {First, siteAt(Builder, "", 0)});
  if (is_contained({"malloc", "valloc", "_Znwm", "_Znam",
                    "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t"},
                   Name))
    Size = First;
  else if (is_contained({"calloc", "realloc", "aligned_alloc", "memalign"},
                        Name) &&
           Call.arg_size() == 2)
    Size = Call.getArgOperand(1);
  if (Name == "posix_memalign" && Call.arg_size() == 3 && isa<CallInst>(Call) &&
      Call.getType()->isIntegerTy() && First->getType()->isPointerTy()) {
    Builder.SetInsertPoint(Call.getNextNode());
    Value *Block =
        Builder.CreateSelect(Builder.CreateIsNull(&Call),
                             Builder.CreateLoad(First->getType(), First),
                             Constant::getNullValue(First->getType()));
    emitCall(Builder, HostPrefix + "allocated",
             {Block, asSize(Call.getArgOperand(2))});
    return false;
  }
  if (!Size || !Size->getType()->isIntegerTy() ||
      !Call.getType()->isPointerTy())
    return Frees;
  if (Name == "calloc")
    Size = Builder.CreateMul(asSize(First), asSize(Size));
  if (auto After = Call.getInsertionPointAfterDef();
      After &&
      (isa<CallInst>(Call) || (*After)->getParent()->getSinglePredecessor())) {
    Builder.SetInsertPoint(*After);
    emitCall(Builder, HostPrefix + "allocated", {&Call, asSize(Size)});
  }
  return true;
}

void Instrumenter::visitLoad(LoadInst &Load) {
  const AllocaInst *Copy = localCopyOf(Load, *Names);
  if (!Copy && !onlyMergesBits(Load))
    announce(Load.getPointerOperand(), Load.getType(), false);
  if (!Copy)
    return;
  Pending = {Copy, Load.getPointerOperand()};
  // The copy's address escapes, so its uses cannot be announced. They are taken
  // to read it, unless it is written back.
  if (!cannotBeMapped(Copy, Unmappable) &&
      none_of(Copy->users(), IsaPred<MemTransferInst>))
    announce(Load.getPointerOperand(), Load.getType(), false);
}

void Instrumenter::visitStore(StoreInst &Store) {
  if (Store.getPointerOperand() == Pending.first)
    Originals.insert(std::exchange(Pending, {}));
  else
    announce(Store.getPointerOperand(), getLoadStoreType(&Store), true);
}

/// Results often leave a program through fwrite, which changes no data.
bool Instrumenter::visitReader(CallBase &Call, StringRef Name) {
  if (Name != "fwrite" || Call.arg_size() < 4 ||
      !Call.getArgOperand(0)->getType()->isPointerTy() ||
      !Call.getArgOperand(1)->getType()->isIntegerTy() ||
      !Call.getArgOperand(2)->getType()->isIntegerTy())
    return false;
  announce(Call.getArgOperand(0),
           Builder.CreateMul(asSize(Call.getArgOperand(1)),
                             asSize(Call.getArgOperand(2))),
           0);
  return true;
}

void Instrumenter::visitCall(CallBase &Call) {
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Fill)) {
      if (!Originals.contains(Copy->getRawSource()) ||
          !isCaptureAddress(Copy->getRawDest(), *Names))
        announce(Copy->getRawSource(), Copy->getLength(), 0);
      else if (cannotBeMapped(Copy->getRawSource(), Unmappable))
        return;
    }
    return announce(Fill->getRawDest(), Fill->getLength(),
                    OFFLOADCC_ACCESS_WRITES);
  }
  for (Use &Argument : Call.args())
    if (Type *Copied = Call.getParamByValType(Argument.getOperandNo()))
      announce(Argument, Copied, false);
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee || visitAllocator(Call, Callee->getName()) ||
      visitReader(Call, Callee->getName()) ||
      !Callee->isDeclarationForLinker() || Callee->onlyReadsMemory() ||
      isHarmless(Callee->getName()) ||
      (Callee->isIntrinsic() && !Callee->getName().contains("store")))
    return;
  for (Use &Argument : Call.args()) {
    if (Argument->getType() != Builder.getPtrTy() ||
        isa<ConstantData, Function>(Argument) ||
        Call.isByValArgument(Argument.getOperandNo()) ||
        cannotBeMapped(Argument, Unmappable))
      continue;
    auto *Marker = cast<GlobalVariable>(M.getOrInsertGlobal(
        (MarkerPrefix + GlobalValue::dropLLVMManglingEscape(Callee->getName()))
            .str(),
        Builder.getInt8Ty()));
    Marker->setLinkage(GlobalValue::ExternalWeakLinkage);
    emitCall(Builder, Prefix + "lend_at",
             {Argument, Marker, siteAt(Builder, Names->pathTo(Argument), 0)});
  }
}

/// What the checker knows of a variable must not pass to the next one there.
void Instrumenter::visitLocal(AllocaInst &Local,
                              ArrayRef<Instruction *> Returns) {
  if (cannotBeMapped(&Local, Unmappable))
    return;
  SmallVector<Instruction *> Places;
  for (User *U : Local.users())
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U))
      Places.push_back(Marker->getIntrinsicID() == Intrinsic::lifetime_start
                           ? Marker->getNextNode()
                           : Marker);
  if (Places.empty()) {
    Instruction *After = &Local;
    while (isa<AllocaInst>(After))
      After = After->getNextNode();
    Places.push_back(After);
    if (Local.isStaticAlloca())
      append_range(Places, Returns);
  }
  for (Instruction *Place : Places) {
    Builder.SetInsertPoint(Place);
    emitCall(Builder, Prefix + "forget", {&Local, sizeOf(Builder, Local)});
  }
}

void Instrumenter::instrument(Function &F) {
  Names.emplace(F);
  checkPrivateScalars(F, *Names);
  SmallVector<Instruction *> Steps(make_pointer_range(instructions(F)));
  SmallVector<Instruction *> Returns;
  Dominators.recalculate(F);
  SmallVector<Instruction *> Locks;
  for (Instruction *Step : Steps)
    if (maySynchronise(*Step))
      Locks.push_back(Step);
  DenseSet<const Instruction *> Generated = findInferredBounds(F, *Names);
  for (Instruction *Step : Steps) {
    if (Generated.contains(Step))
      continue;
    Builder.SetInsertPoint(Step);
    if (auto *Load = dyn_cast<LoadInst>(Step)) {
      visitLoad(*Load);
    } else if (auto *Store = dyn_cast<StoreInst>(Step)) {
      visitStore(*Store);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Step)) {
      auto *Update = dyn_cast<AtomicRMWInst>(Step);
      Type *Accessed = Step->getOperand(1)->getType();
      if (!Update || Update->getOperation() != AtomicRMWInst::Xchg)
        announce(Step->getOperand(0), Accessed, false);
      announce(Step->getOperand(0), Accessed, true);
    } else if (auto *Call = dyn_cast<CallBase>(Step)) {
      visitCall(*Call);
      addCallHooks(*Call, *Names);
    } else if (isa<ReturnInst>(Step) &&
               !Step->getParent()->getTerminatingMustTailCall()) {
      Returns.push_back(Step);
    }
  }
  for (Instruction *Step : Steps)
    if (auto *Local = dyn_cast<AllocaInst>(Step))
      visitLocal(*Local, Returns);
  for (Instruction *Lock : Locks) {
    Builder.SetInsertPoint(Lock);
    emitMarker(Builder, "synchronise", Builder.getVoidTy());
  }
  markOpenMpLoops(F, *Names);
  copyUnwatchedLoops(F);
  if (F.hasExternalLinkage() || F.hasWeakODRLinkage())
    new GlobalVariable(M, Builder.getInt8Ty(), /*isConstant=*/true,
                       GlobalValue::WeakAnyLinkage, Builder.getInt8(0),
                       MarkerPrefix +
                           GlobalValue::dropLLVMManglingEscape(F.getName()));
}

/// Optimising so many checks can take minutes, and they would still be most of
/// the function's time.
void leaveUnoptimisedIfLarge(Function &F) {
  constexpr int MaxChecks = 300;
  // The two copies of a loop share their sites, and count once.
  DenseSet<const Value *> Checks;
  for (const Instruction &Step : instructions(F))
    if (const auto *Call = dyn_cast<CallInst>(&Step);
        Call && Call->getCalledOperand()->getName().starts_with(Prefix))
      Checks.insert(Call->getCalledOperand()->getName().ends_with("_access")
                        ? Call->getArgOperand(2)
                        : Call);
  if (F.hasFnAttribute(Attribute::AlwaysInline) || Checks.size() <= MaxChecks)
    return;
  F.removeFnAttr(Attribute::OptimizeForSize);
  F.removeFnAttr(Attribute::MinSize);
  F.addFnAttr(Attribute::NoInline);
  F.addFnAttr(Attribute::OptimizeNone);
}

void instrumentModule(Module &M, const MarkedAccesses *Marked) {
  Instrumenter Pass(M, Marked);
  for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
    if (!F->isDeclaration() && !F->hasFnAttribute(Attribute::Naked)) {
      // Programs count on a C `inline` function being inlined, and define it
      // nowhere else. Its checks would make it too large.
      if (F->hasAvailableExternallyLinkage() &&
          !F->hasFnAttribute(Attribute::NoInline) &&
          !F->getName().starts_with("_Z"))
        F->addFnAttr(Attribute::AlwaysInline);
      Pass.instrument(*F);
      leaveUnoptimisedIfLarge(*F);
    }

  Function *Start = createSanitizerCtor(M, "offloadcc.check.start");
  IRBuilder<> Builder(Start->getEntryBlock().getTerminator());
  Builder.CreateCall(M.getOrInsertFunction((Prefix + "start").str(),
                                           Builder.getVoidTy(),
                                           Builder.getInt32Ty()),
                     Builder.getInt32(OFFLOADCC_CHECK_VERSION));
  appendToGlobalCtors(M, Start, /*Priority=*/0);
  assert(!verifyModule(M, &errs()) && "the checks have made invalid IR");
}

} // namespace

void addChecks(Module &M) { instrumentModule(M, nullptr); }

void addMarkedChecks(Module &M) {
  MarkedAccesses Marked = takeMarkers(M);
  instrumentModule(M, &Marked);
}

void moveChecksToDevice(Module &M) {
  // With no -O, device code is optimised whatever the host's is.
  if (M.getFunction((HostPrefix + "access").str()))
    for_each(M, leaveUnoptimisedIfLarge);
  watchOpenMpTeams(M);
  // The race detector reads memory that a `restrict` pointer leads to.
  if (M.getFunction((MarkerCallPrefix + "iteration").str()))
    for (Function &F : M)
      for (Argument &Parameter : F.args())
        Parameter.removeAttr(Attribute::NoAlias);
  for (Function &F : M)
    if (StringRef Rest = F.getName(); Rest.consume_front(HostPrefix))
      F.setName((DevicePrefix + Rest).str());
}

} // namespace offloadcc
