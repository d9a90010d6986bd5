#include "offloadcc/Plan/Plan.h"
#include "Planning.h"
#include "clang/Basic/SourceManager.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// Whether \p D is planned with a construct around it.
bool isPartOfAnother(const Construct &D) {
  if (D.Kind != DirectiveKind::Loop && D.Kind != DirectiveKind::Atomic)
    return false;
  for (const Construct *Outer = D.Parent; Outer; Outer = Outer->Parent)
    if (Outer->isCompute() ||
        (Outer->Kind == DirectiveKind::Loop && Outer->Function == D.Function))
      return true;
  return false;
}

std::string placeName(const Program &P, const Construct &D) {
  std::string Line = std::to_string(
      P.Context.getSourceManager().getPresumedLineNumber(D.Location));
  return D.Function && D.Function->getIdentifier()
             ? D.Function->getName().str() + '_' + Line
             : Line;
}

/// The host's side of a launch can pass only the variables that it has.
void requireHostVariables(const Program &P, const Kernel &K,
                          const KernelInterface &Device) {
  for (const std::string &Name : Device.Captured)
    if (llvm::none_of(K.Captures, [&](const Capture &C) {
          return C.Variable->getNameAsString() == Name;
        }))
      reportDeviceOnlyData(P, *K.Region, Name);
}

/// Comes last, as a `constexpr` is passed like any other variable.
void keepConstexprs(const Program &P, Kernel &K) {
  for (Capture &C : K.Captures)
    if (!P.Context.getLangOpts().CPlusPlus && C.Variable->isConstexpr() &&
        C.Variable->getType()->isIntegerType() &&
        (C.Form != Capture::InPlace || !K.Used.takesAddress(C.Variable)))
      C.Form = Capture::Constexpr;
}

ConstructPlan planConstruct(const Program &P, const Construct &D,
                            PlanOptions Options,
                            const std::optional<KernelInterface> &Device) {
  ConstructPlan Plan{&D, Options};
  if (D.Kind == DirectiveKind::Loop) {
    Plan.Region.Kernels.push_back(planOrphanedLoop(P, D, Options));
    Kernel &K = Plan.Region.Kernels.back();
    K.NumbersLanes = mayAskForLane(P, K);
    if (P.Opts.FindsRaces)
      planRaceWatch(P, K, Options);
  }
  if (!D.isCompute())
    return Plan;

  Plan.Region = D.isLEO()
                    ? planOffload(P, D, Device.value_or(KernelInterface()))
                    : planOpenACC(P, D, Options);
  for (Kernel &K : Plan.Region.Kernels)
    keepConstexprs(P, K);
  if (Device)
    requireHostVariables(P, Plan.Region.Kernels.front(), *Device);
  if (P.Opts.LintOnly && !P.Opts.Info)
    return Plan;
  // The device's parse may have seen other code, so nothing is promised of it.
  bool KnowsLoops = Options.UseTypes && !Device;
  for (Kernel &K : Plan.Region.Kernels) {
    if (KnowsLoops && P.Opts.Pipeline)
      K.Tiles = planTiling(P, K);
    K.Shape = planLaunchShape(P, K);
    K.NumbersLanes = (K.Shape.Workers || K.Shape.Lanes) && mayAskForLane(P, K);
    if (P.Opts.FindsRaces)
      planRaceWatch(P, K, Options);
    if (KnowsLoops)
      K.Work = estimateWork(P, K);
    // --check runs on the CPU device, and watches every copy.
    if (KnowsLoops && P.Opts.Optimise && !P.Opts.FindsRaces) {
      planGrid(P, K);
      findRestrictedCaptures(P, K);
      planCaches(P, K);
    }
    if (P.Opts.Info)
      describeGpuLaunch(P, K);
  }
  return Plan;
}

} // namespace

void reportDeviceOnlyData(const Program &P, const Construct &Region,
                          StringRef Name) {
  P.Diags.error(Region.Location,
                fmt::format("this region uses '{}' under '__MIC__', where the "
                            "host does not have it",
                            Name.str()));
  P.Diags.note(Region.Location,
               "declare it inside the region, or for the host too");
}

void ProgramPlan::forEachConstruct(
    llvm::function_ref<void(const ConstructPlan &)> Visit) const {
  for (const DirectivePlan &Directive : llvm::make_second_range(Directives))
    llvm::for_each(Directive.Candidates.front(), Visit);
}

ProgramPlan planProgram(const Program &P, const KernelInterfaces &Device) {
  std::map<unsigned, std::vector<const Construct *>> Instances;
  for (const Construct &D : P.Constructs)
    if (!isPartOfAnother(D))
      Instances[D.Token].push_back(&D);

  ProgramPlan Plan;
  std::map<std::string, unsigned> TimesNamed;
  for (const auto &[Token, Constructs] : Instances) {
    DirectivePlan &Directive = Plan.Directives[Token];
    Directive.Name = placeName(P, *Constructs.front());
    if (unsigned Earlier = TimesNamed[Directive.Name]++)
      Directive.Name += fmt::format("v{}", Earlier + 1);
    if (auto Found = Device.find(Directive.Name);
        Found != Device.end() && Constructs.front()->isLEO())
      Directive.Device = Found->second;
    auto &Best = Directive.Candidates.emplace_back();
    for (const Construct *D : Constructs)
      Best.push_back(planConstruct(P, *D, {}, Directive.Device));
  }
  findBoundCalls(P, Plan);
  return Plan;
}

void addGeneralCandidate(const Program &P, DirectivePlan &Directive) {
  assert(Directive.canBeMoreGeneral());
  PlanOptions Options{.AutoParallel = Directive.Candidates.size() == 1,
                      .UseTypes = false};
  auto &General = Directive.Candidates.emplace_back();
  for (const ConstructPlan &Best : Directive.Candidates.front())
    General.push_back(
        planConstruct(P, *Best.Source, Options, Directive.Device));
}

KernelInterfaces interfacesOf(const Program &P, const ProgramPlan &Plan) {
  KernelInterfaces Interfaces;
  for (const auto &Directive : llvm::make_second_range(Plan.Directives)) {
    if (Directive.first().Kind != DirectiveKind::Offload)
      continue;
    const Kernel &K = Directive.Candidates.front().front().Region.Kernels[0];
    KernelInterface &Interface = Interfaces[Directive.Name];
    for (const Use &U : K.Used.Variables)
      if (!K.declares(U.Variable))
        Interface.Variables.push_back(U.Variable->getNameAsString());
    for (const Capture &C : K.Captures)
      if (C.Form != Capture::Constant)
        Interface.Captured.push_back(C.Variable->getNameAsString());
    for (const ImplicitItem &Item : K.Items)
      if (Item.In)
        Interface.Moved[nameOf(P, Item)] = Item.Out;
  }
  return Interfaces;
}

} // namespace offloadcc
