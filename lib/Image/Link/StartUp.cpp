#include "StartUp.h"
#include "Unit/SymbolLists.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offloadcc::image {

static StringRef parseOf(const Function &Code) {
  return Code.getFnAttribute(ParseAttribute).getValueAsString();
}

StartUp::StartUp(Module &Merged, ArrayRef<GlobalVariable *> TheOverridden)
    : M(Merged), Overridden(from_range, TheOverridden) {
  takeConstructors(M, "llvm.global_dtors");
  DenseSet<GlobalValue *> Shared(from_range, listedSymbols(M, SharedList));
  for (const Constructor &Each : takeConstructors(M, "llvm.global_ctors")) {
    // The units of release 0.1.0 do not tell marks from other mentions.
    auto *Subject = dyn_cast<GlobalVariable>(Each.Subject);
    bool IsMarked = Subject && (parseOf(*Each.Code).empty()
                                    ? Shared.contains(Subject)
                                    : Subject->hasMetadata(MarkKind));
    Initialisers.push_back({Each, initialiserEffectsOf(Each), IsMarked});
  }
  for (const Initialiser &Each : Initialisers)
    for (GlobalVariable *Global : Each.Effects.MayChange)
      Setters[Global].push_back(&Each);
}

/// Whether \p Each is meant to run on a device as well: it can tell that it is
/// on one, or it builds an object that announces itself.
bool StartUp::isForDevice(const Initialiser &Each) const {
  return Each.IsMarked &&
         (Each.Effects.AsksForDevice || parseOf(*Each.Code) != "host" ||
          (Each.Effects.Worst == Effect::Console &&
           Each.Subject->getValueType()->isStructTy()));
}

/// A transfer can fetch a marked global that no kernel uses.
bool StartUp::needs(const Initialiser &Each, const GlobalVariable &Global,
                    const Reachability &Kept) const {
  return !Global.isDeclaration() &&
         (Kept.has(Global) ||
          (Each.Subject == &Global && Global.hasMetadata(MarkKind) &&
           holdsOnlyNumbers(Global)));
}

std::optional<InitialValue> StartUp::hostValueOf(GlobalVariable &Global) const {
  if (Replayed.contains(&Global) || !holdsOnlyNumbers(Global))
    return std::nullopt;
  InitialValue Value{exportedName(Global, ""),
                     M.getDataLayout().getTypeAllocSize(Global.getValueType()),
                     true, false};
  if (Overridden.contains(&Global))
    return Value;
  // A unit makes the private globals that directives name external, and gives
  // them a suffix that the host's symbols lack.
  const Function &Last = *Setters.find(&Global)->second.back()->Code;
  Value.IsHostSymbol =
      !Global.hasLocalLinkage() && !Global.getName().contains('.');
  if (StringRef Name = recordedName(Last, Global); !Name.empty()) {
    Value.Name = Name;
    Value.IsRecorded = true;
  } else if (!Value.IsHostSymbol || parseOf(Last) == "device") {
    return std::nullopt;
  }
  return Value;
}

bool StartUp::shouldRun(const Initialiser &Each,
                        const Reachability &Kept) const {
  // Each module writes its own coverage counts.
  if (Each.Code->getName().starts_with("__llvm_gcov_init"))
    return true;
  auto *Subject = dyn_cast<GlobalVariable>(Each.Subject);
  bool IsNeeded = Subject && needs(Each, *Subject, Kept);
  Effect Limit = Each.IsMarked ? Effect::Console
                 : IsNeeded    ? Effect::Answered
                               : Effect::None;
  if (Each.Effects.Worst > Limit || Overridden.contains(Subject))
    return false;
  if (IsNeeded &&
      (isForDevice(Each) || (isSelfContained(Each.Effects, *Subject) &&
                             Setters.lookup(Subject).size() == 1)))
    return true;
  return any_of(Each.Effects.MayChange, [&](GlobalVariable *Global) {
    return needs(Each, *Global, Kept) && !hostValueOf(*Global);
  });
}

void StartUp::run(Initialiser &Each, Reachability &Kept) {
  Each.Runs = true;
  for (GlobalVariable *Global : Each.Effects.Used)
    if (any_of(Setters.lookup(Global), [&](const Initialiser *Setter) {
          return Setter >= &Each && Setter->Effects.Stored.contains(Global);
        }))
      Replayed.insert(Global);
  dropDestructors(to_vector(make_pointer_range(*Each.Code)),
                  isForDevice(Each) ? Effect::Console : Effect::Answered);
  Kept.add(*Each.Code);
}

void StartUp::extend(Reachability &Kept) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Initialiser &Each : Initialisers)
      if (!Each.Runs && shouldRun(Each, Kept)) {
        run(Each, Kept);
        Changed = true;
      }
  for (const Initialiser &Each : Initialisers)
    if (auto *Subject = dyn_cast<GlobalVariable>(Each.Subject);
        Subject && needs(Each, *Subject, Kept) && Setters.contains(Subject) &&
        hostValueOf(*Subject))
      Kept.add(*Subject);
}

/// The initialiser's own global, or one that a later initialiser on the device
/// builds on.
GlobalVariable *StartUp::findUnset(const Initialiser &Each,
                                   const Reachability &Kept) const {
  for (GlobalVariable *Global : Each.Effects.Stored) {
    if (Global->isDeclaration() || !Kept.has(*Global) || hostValueOf(*Global))
      continue;
    if (Global == Each.Subject ||
        any_of(Initialisers, [&](const Initialiser &Later) {
          return &Later > &Each && Later.Runs && !Later.IsMarked &&
                 Later.Effects.Used.contains(Global);
        }))
      return Global;
  }
  return nullptr;
}

void StartUp::addRepeatedInitialisers(Reachability &Kept,
                                      std::vector<RepeatedInitialiser> &Found) {
  for (Initialiser &Each : Initialisers) {
    GlobalVariable *Unset = Each.Runs ? nullptr : findUnset(Each, Kept);
    if (!Unset)
      continue;
    Found.push_back({placeOfUse(*Unset, Kept), sourceName(*Unset),
                     Each.Effects.Cause, parseOf(*Each.Code).empty()});
    run(Each, Kept);
  }
}

std::vector<InitialValue>
StartUp::exportInitialValues(const Reachability &Kept,
                             std::vector<GlobalValue *> &Exports) {
  SetVector<GlobalVariable *> Wanted = Overridden;
  Wanted.insert_range(make_first_range(Setters));
  std::vector<InitialValue> Values;
  for (GlobalVariable *Global : Wanted) {
    if (Global->isDeclaration() || !Kept.has(*Global))
      continue;
    std::optional<InitialValue> Value = hostValueOf(*Global);
    if (!Value)
      continue;
    bool IsNeededFirst = any_of(Initialisers, [&](const Initialiser &Each) {
      return Each.Runs && Each.Effects.Used.contains(Global);
    });
    Exports.push_back(&exportInitialValue(*Global, *Value, IsNeededFirst));
    Copied.insert(Global);
    Values.push_back(std::move(*Value));
  }
  return Values;
}

bool StartUp::runsAtStart(const Function &Code) const {
  return any_of(Initialisers, [&](const Initialiser &Each) {
    return Each.Effects.Callees.contains(const_cast<Function *>(&Code));
  });
}

std::vector<Function *> StartUp::hostCode() const {
  std::vector<Function *> All;
  All.reserve(Initialisers.size());
  for (const Initialiser &Each : Initialisers)
    All.push_back(Each.Code);
  return All;
}

void StartUp::restoreTable() {
  for (const Initialiser &Each : Initialisers)
    if (Each.Runs)
      appendToGlobalCtors(M, Each.Code, Each.Priority);
}

} // namespace offloadcc::image
