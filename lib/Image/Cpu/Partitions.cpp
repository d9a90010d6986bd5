#include "Partitions.h"
#include "CodeGen.h"
#include "FunctionPointers.h"
#include "Optimiser.h"
#include "Unit/SymbolLists.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// With fewer instructions, a partition does not repay its start.
constexpr size_t SmallestPartition = 3000;
/// A longer routine is unlikely to be inlined, so its callers share one copy.
constexpr unsigned LongestCopiedRoutine = 1000;

using Symbols = SetVector<GlobalValue *>;

/// Whether a declaration of \p Symbol serves as well as its definition.
bool isLinkedByName(const GlobalValue &Symbol) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  return Symbol.isDeclaration() ||
         (Variable && Variable->hasExternalLinkage() &&
          !Variable->isConstant());
}

/// Adds to \p Found all that it refers to, at any depth.
void addReferences(Symbols &Found) {
  SmallPtrSet<Constant *, 32> Seen;
  SmallVector<Value *> Pending;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    if (isLinkedByName(*Found[Next]))
      continue;
    append_range(Pending, Found[Next]->operand_values());
    if (auto *F = dyn_cast<Function>(Found[Next]))
      for (Instruction &Step : instructions(*F))
        append_range(Pending, Step.operand_values());
    while (!Pending.empty()) {
      auto *Used = dyn_cast_or_null<Constant>(Pending.pop_back_val());
      if (auto *Symbol = dyn_cast_or_null<GlobalValue>(Used))
        Found.insert(Symbol);
      else if (Used && Used->getNumOperands() && Seen.insert(Used).second)
        append_range(Pending, Used->operand_values());
    }
  }
}

/// Decides which kernels must stay together, and which in the first partition.
class Ties {
public:
  explicit Ties(Module &M);

  /// Kernels with the same leader stay together. Null is the first partition's.
  GlobalValue *leaderOf(GlobalValue *Kernel) const {
    return Classes.isEquivalent(Kernel, nullptr)
               ? nullptr
               : Classes.getLeaderValue(Kernel);
  }

private:
  void tieUsers(GlobalValue &Symbol);

  EquivalenceClasses<GlobalValue *> Classes;
  DenseSet<const Value *> Visited;
};

bool dealsInFunctionPointers(const Function &F) {
  return any_of(F.uses(), takesAddress) ||
         any_of(instructions(F), [](const Instruction &Step) {
           const auto *Call = dyn_cast<CallBase>(&Step);
           return Call && Call->isIndirectCall();
         });
}

Ties::Ties(Module &M) {
  Classes.insert(nullptr);
  DenseSet<GlobalValue *> Kernels(from_range, listedSymbols(M, KernelList)),
      Shared(from_range, listedSymbols(M, SharedList));
  for (GlobalValue &Symbol : M.global_values()) {
    Classes.insert(&Symbol);
    auto *F = dyn_cast<Function>(&Symbol);
    auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
    bool IsExport = !Symbol.hasLocalLinkage() &&
                    !Symbol.isDeclarationForLinker() &&
                    !Kernels.contains(&Symbol);
    bool IsImport = Symbol.isDeclaration() && Shared.contains(&Symbol);
    bool StaysInFirst =
        IsImport || (!F && !Variable) ||
        (F && !F->isDeclaration() && dealsInFunctionPointers(*F));
    if (IsExport || StaysInFirst)
      Classes.unionSets(&Symbol, nullptr);
    if (StaysInFirst ||
        (F ? F->getInstructionCount() > LongestCopiedRoutine
           : !isLinkedByName(Symbol) &&
                 !(Variable->isConstant() && Variable->hasGlobalUnnamedAddr() &&
                   !IsExport)))
      tieUsers(Symbol);
  }
}

/// Puts in one class all that leads to \p Symbol, of which there is one copy.
void Ties::tieUsers(GlobalValue &Symbol) {
  SmallVector<GlobalValue *> Owners = {&Symbol};
  while (!Owners.empty()) {
    GlobalValue *Used = Owners.pop_back_val();
    if (!Visited.insert(Used).second)
      continue;
    SmallVector<User *> Pending(Used->users());
    while (!Pending.empty()) {
      User *By = Pending.pop_back_val();
      auto *Step = dyn_cast<Instruction>(By);
      GlobalValue *Owner =
          Step ? Step->getFunction() : dyn_cast<GlobalValue>(By);
      if (!Owner) {
        append_range(Pending, By->users());
        continue;
      }
      Classes.unionSets(Used, Owner);
      if (!isLinkedByName(*Owner))
        Owners.push_back(Owner);
    }
  }
}

/// Debugging information may name a symbol that the code does not use.
struct MissingSymbols final : ValueMaterializer {
  Value *materialize(Value *Original) override {
    return isa<GlobalValue>(Original)
               ? Constant::getNullValue(Original->getType())
               : nullptr;
  }
};

GlobalObject *declareCopy(const GlobalValue &Original, Module &Into,
                          bool IsKernel) {
  // Merging the units numbered their like-named symbols, and so a change to one
  // would rename those of the others.
  auto [Stem, Number] = Original.getName().rsplit('.');
  StringRef Name = Original.hasLocalLinkage() && all_of(Number, isDigit)
                       ? Stem
                       : Original.getName();
  GlobalObject *Copy = nullptr;
  if (const auto *F = dyn_cast<Function>(&Original)) {
    Function *Routine =
        Function::Create(F->getFunctionType(), F->getLinkage(), Name, Into);
    if (F->isDeclaration())
      Routine->copyAttributesFrom(F);
    Copy = Routine;
  } else {
    const auto &Variable = cast<GlobalVariable>(Original);
    auto *Data =
        new GlobalVariable(Into, Variable.getValueType(), Variable.isConstant(),
                           Variable.getLinkage(), nullptr, Name);
    Data->copyAttributesFrom(&Variable);
    Copy = Data;
  }
  if (isa<Function>(Copy) && !IsKernel && !Original.isDeclarationForLinker())
    Copy->setLinkage(GlobalValue::InternalLinkage);
  return Copy;
}

std::string extract(const Module &M, ArrayRef<GlobalValue *> Kernels) {
  Module Part("device code", M.getContext());
  Part.setDataLayout(M.getDataLayout());
  Part.setTargetTriple(M.getTargetTriple());
  for (MDNode *Flag : M.getModuleFlagsMetadata()->operands())
    Part.addModuleFlag(Flag);

  Symbols Needed(from_range, Kernels);
  addReferences(Needed);
  ValueToValueMapTy Copies;
  // The names that the linker sees must not make way for local ones.
  for (bool IsLocal : {false, true})
    for (auto [Index, Each] : enumerate(Needed))
      if (Each->hasLocalLinkage() == IsLocal)
        Copies[Each] = declareCopy(*Each, Part, Index < Kernels.size());
  MissingSymbols Missing;
  for (GlobalValue *Each : Needed) {
    if (isLinkedByName(*Each))
      continue;
    if (auto *Variable = dyn_cast<GlobalVariable>(Each)) {
      auto *Copy = cast<GlobalVariable>(Copies[Each]);
      Copy->setInitializer(MapValue(Variable->getInitializer(), Copies));
      SmallVector<std::pair<unsigned, MDNode *>> Attached;
      Variable->getAllMetadata(Attached);
      for (auto [Kind, Node] : Attached)
        Copy->addMetadata(
            Kind, *MapMetadata(Node, Copies, RF_None, nullptr, &Missing));
      continue;
    }
    auto *Copy = cast<Function>(Copies[Each]);
    for (auto [Original, Given] :
         zip(cast<Function>(Each)->args(), Copy->args()))
      Copies[&Original] = &Given;
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(Copy, cast<Function>(Each), Copies,
                      CloneFunctionChangeType::ClonedModule, Returns, "",
                      nullptr, nullptr, &Missing);
  }
  DebugInfoFinder Debugging;
  Debugging.processModule(Part);
  for (DICompileUnit *Unit : Debugging.compile_units())
    Part.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(Unit);
  return toBitcode(Part);
}

size_t sizeOf(ArrayRef<GlobalValue *> Kernels) {
  Symbols Reached(from_range, Kernels);
  addReferences(Reached);
  size_t Size = 0;
  for (GlobalValue *Each : Reached)
    if (auto *F = dyn_cast<Function>(Each))
      Size += F->getInstructionCount();
  return Size;
}

/// The kernels of each partition but the first.
std::vector<std::vector<GlobalValue *>> groupKernels(Module &M) {
  Ties Tied(M);
  MapVector<GlobalValue *, std::vector<GlobalValue *>> Classes;
  for (GlobalValue *Kernel : listedSymbols(M, KernelList))
    if (GlobalValue *Leader = Tied.leaderOf(Kernel);
        Leader && !Kernel->isDeclarationForLinker())
      Classes[Leader].push_back(Kernel);

  std::vector<std::vector<GlobalValue *>> Groups;
  StringRef LastUnit;
  size_t Size = 0;
  for (const std::vector<GlobalValue *> &Class : make_second_range(Classes)) {
    StringRef File = cast<Function>(Class.front())
                         ->getFnAttribute(PlaceAttribute)
                         .getValueAsString()
                         .rsplit(':')
                         .first;
    if (std::exchange(LastUnit, File) != File || Groups.empty() ||
        Size >= SmallestPartition) {
      Groups.emplace_back();
      Size = 0;
    }
    append_range(Groups.back(), Class);
    Size += sizeOf(Class);
  }
  return Groups;
}

} // namespace

std::vector<std::string> splitIntoPartitions(Module &Pruned) {
  std::vector<std::string> Parts(1);
  // A sanitizer's pass must see the variables together with their users.
  if (Pruned.getInstructionCount() > SmallestPartition &&
      !usesSanitizer(Pruned)) {
    // Their numbers, too, depend on the other units.
    for (StructType *Each : Pruned.getIdentifiedStructTypes())
      Each->setName("");
    std::vector<std::vector<GlobalValue *>> Groups = groupKernels(Pruned);
    for (ArrayRef<GlobalValue *> Kernels : Groups)
      Parts.push_back(extract(Pruned, Kernels));
    for (ArrayRef<GlobalValue *> Kernels : Groups)
      for (GlobalValue *Kernel : Kernels)
        Kernel->setLinkage(GlobalValue::InternalLinkage);
    runPassesForNoTarget(Pruned, "globaldce");
  }
  Parts.front() = toBitcode(Pruned);
  return Parts;
}

} // namespace offloadcc::image
