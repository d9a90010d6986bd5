#include "StaleGlobals.h"
#include "Unit/AddressUses.h"
#include "Unit/SymbolLists.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace offloadcc::image {

static void
forEachUse(const Constant &Address,
           function_ref<void(const Function &, AddressUses)> Visit) {
  for (const Use &U : Address.uses())
    if (const auto *Step = dyn_cast<Instruction>(U.getUser()))
      Visit(*Step->getFunction(), followAddress(U));
    else if (isa<GEPOperator>(U.getUser()))
      forEachUse(*cast<Constant>(U.getUser()), Visit);
}

std::vector<StaleGlobal> findStaleGlobals(Module &M,
                                          const Reachability &OnDevice,
                                          const StartUp &Start,
                                          const HostSymbols &Host) {
  DenseSet<GlobalValue *> Shared(from_range, listedSymbols(M, SharedList));
  std::vector<StaleGlobal> Found;
  for (GlobalVariable &Global : M.globals()) {
    if (!OnDevice.has(Global) || Global.isDeclaration() ||
        Global.isConstant() || Global.hasPrivateLinkage() ||
        Shared.contains(&Global))
      continue;
    // An object with no unit that names the global may only read it. But if the
    // global starts as zero, something must set it, so that object is blamed.
    bool IsZero = Global.getInitializer()->isNullValue();
    std::string Reader, Writer;
    if (IsZero && !Global.hasLocalLinkage() &&
        Host.Used.contains(Global.getName()) && !Start.copies(Global))
      Writer = "a file with no directive";
    bool DeviceMayWrite = false;
    forEachUse(Global, [&](const Function &In, AddressUses Uses) {
      if (OnDevice.has(In)) {
        DeviceMayWrite |= Uses.mayWrite();
        if (Uses.Reads)
          Reader = describeCode(In);
      } else if ((Uses.Writes || (Uses.Lends && IsZero)) &&
                 !(Start.copies(Global) && Start.runsAtStart(In))) {
        Writer = describeCode(In);
      }
    });
    if (!Reader.empty() && !Writer.empty() && !DeviceMayWrite)
      Found.push_back(
          {placeOfUse(Global, OnDevice), sourceName(Global), Reader, Writer});
  }
  return Found;
}

} // namespace offloadcc::image
