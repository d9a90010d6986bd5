// -Woffload-portability: code that is right only because offloadcc does more
// than OpenACC or Intel's compiler promises. DataFlow.cpp finds one more case,
// a mapping that ends while a queue uses it.
#include "FlowQueries.h"
#include "ParallelLoops.h"
#include "Rules.h"
#include "offloadcc/Analysis/Symbolic/CertainAccesses.h"
#include "offloadcc/Analysis/Syntax/Atomic.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

void report(const Program &P, SourceRange Where, const std::string &Message,
            SourceRange Directive, const std::string &Advice) {
  P.Diags.warn(Warning::Portability, Where, Message);
  P.Diags.note(Directive, Advice);
}

/// A scalar in no clause is shared here if `atomic` updates it.
void lintAtomicScalars(const Program &P, const Kernel &K) {
  for (const ImplicitItem &Item : K.Items) {
    if (!Item.Variable || !Item.Out ||
        !objectType(Item.Variable)->isScalarType())
      continue;
    const auto Atomic =
        llvm::find_if(K.Used.Constructs, [&](const Construct *Inner) {
          return variableOf(atomicTargetOf(*Inner)) == Item.Variable;
        });
    if (Atomic == K.Used.Constructs.end())
      continue;
    std::string Name = Item.Variable->getNameAsString();
    report(P, atomicTargetOf(**Atomic)->getSourceRange(),
           fmt::format(
               "OpenACC makes '{}' 'firstprivate', so with another compiler "
               "this 'atomic' may update a copy that is thrown away",
               Name),
           K.Region->Location, fmt::format("add 'copy({})' here", Name));
  }
}

/// Leaves out the loops that -Woffload-missing-reduction reports.
void lintDetectedReductions(const Program &P, const Kernel &K,
                            const LoopPlan &Loop) {
  const Construct &Region = *K.Region;
  bool InKernels = Region.Kind == DirectiveKind::Kernels;
  for (const Reduction &Found : Loop.Reductions) {
    if (Found.Ref || isListedBy(Region, ClauseKind::Reduction, Found.Variable))
      continue;
    bool IsPromised = InKernels && isDeclaredIndependent(*Loop.Written);
    bool WouldBeLost = !InKernels && Loop.Written->has(ClauseKind::Auto) &&
                       Loop.ReducesAcrossGangs &&
                       !clauseCovering(P, Region, Found.Variable);
    // The outermost loop speaks for those in it.
    bool IsReported =
        Loop.Parent && Loop.Parent->Written &&
        isDeclaredIndependent(*Loop.Parent->Written) &&
        llvm::any_of(Loop.Parent->Reductions, [&](const Reduction &Outer) {
          return Outer.isSameAs(Found);
        });
    if ((!IsPromised && !WouldBeLost) || IsReported)
      continue;
    std::string Name = Found.Variable->getNameAsString();
    report(P,
           collectUses(P, Loop.Loop)
               .of(Found.Variable)
               .begin()
               ->Where->getSourceRange(),
           fmt::format("offloadcc finds this reduction of '{}' by itself, and "
                       "another compiler may not",
                       Name),
           Loop.Written->Location,
           fmt::format("add 'reduction({}:{})' here",
                       spelling(Found.Operator).str(), Name));
  }
}

/// A scalar in a data clause is shared, but each thread gets its own here if it
/// is a temporary.
void lintSharedTemporaries(FileFacts &Code, const Kernel &K,
                           const LoopPlan &Loop) {
  const Program &P = Code.P;
  if (!isDeclaredIndependent(*Loop.Written) ||
      !(Loop.Levels || asksForLanes(*Loop.Written)))
    return;

  for (const Private &Data : Loop.Privates) {
    const Clause *Listed =
        Data.Ref ? nullptr : clauseCovering(P, *K.Region, Data.Variable);
    if (!Listed || !objectType(Data.Variable)->isArithmeticType() ||
        isLoopIndex(P, *K.Region, Data.Variable) ||
        isListedBy(*K.Region, ClauseKind::Private, Data.Variable) ||
        !IterationValues(P, Loop.Nest.front()).contains(Data.Variable))
      continue;
    // Under a guard, only one iteration may set it.
    const AccessList &Found = Code.accessesOf(Loop.Loop);
    const auto Write = llvm::find_if(Found.All, [&](const Access &One) {
      return One.Writes && One.Where.scalarVariable() == Data.Variable &&
             hasNoGuard(Found.Table, One);
    });
    if (Write == Found.All.end())
      continue;
    std::string Name = Data.Variable->getNameAsString();
    report(P, Write->Site->getSourceRange(),
           fmt::format("'{}' makes '{}' shared, so with another compiler the "
                       "iterations race on it",
                       Listed->Name, Name),
           Loop.Written->Location, fmt::format("add 'private({})' here", Name));
  }
}

/// For `a[i + 1]` in an outermost loop from `i = first`, gives `first` and 1.
std::optional<std::pair<Polynomial, int64_t>>
offsetFromIndex(const Symbols &Table, const Access &One) {
  const Polynomial &Subscript = One.Where.Selectors.front().Index;
  std::optional<SymbolId> Id = (Subscript - Subscript.constantTerm()).symbol();
  if (!Id || Table[*Id].Step != 1 || !hasNoGuard(Table, One) ||
      llvm::any_of(One.facts(), [&](const Polynomial &Fact) {
        return llvm::any_of(Fact.symbols(), [&](SymbolId Other) {
          return Other < *Id && Table[Other].Step;
        });
      }))
    return std::nullopt;
  return std::pair(*Table[*Id].Least, Subscript.constantTerm());
}

/// The loops of one `parallel` region are launched one after another here.
/// OpenACC has no barrier between them.
void lintMissingBarriers(FileFacts &Code, const RegionPlan &Plan) {
  const Program &P = Code.P;
  const Construct &Region = *Plan.Kernels.front().Region;
  auto KernelOf = [&](const Access &One) {
    return llvm::find_if(
        Plan.Kernels,
        [Place = P.Tokens.indexOf(One.Site->getBeginLoc())](const Kernel &K) {
          return K.Tokens.contains(Place);
        });
  };
  const AccessList &Found = Code.accessesOf(Region);
  llvm::SmallPtrSet<const Origin *, 4> Reported;
  llvm::DenseMap<const Origin *, const Access *> LastWrite;
  for (const Access &One : Found.All) {
    const Origin *From = One.Where.From;
    if (!From || !dataOf(*From) || From->isSingleObject() || One.Atomic ||
        One.Where.followsPointer())
      continue;
    if (One.Writes) {
      LastWrite[From] = &One;
      continue;
    }
    const Access *Write = LastWrite.lookup(From);
    if (!Write || Reported.contains(From))
      continue;
    auto Writer = KernelOf(*Write), Reader = KernelOf(One);
    auto Written = offsetFromIndex(Found.Table, *Write),
         Read = offsetFromIndex(Found.Table, One);
    if (Writer < Reader && Reader != Plan.Kernels.end() && Writer->ManyGangs &&
        Reader->ManyGangs && Written && Read && Written->first == Read->first &&
        Written->second != Read->second) {
      Reported.insert(From);
      report(P, One.Site->getSourceRange(),
             fmt::format("with another compiler, other gangs may not have "
                         "finished the loop that writes '{}'",
                         P.text(dataOf(*From))),
             Region.Location, "give each loop a 'parallel' region of its own");
    }
  }
}

/// Under icc, `nocopy(p)` with no allocation does not look up the buffer of
/// `p`. A local `p` is null unless an earlier directive in the same call has
/// set it.
void lintUnsetNoCopy(const Program &P, const Construct &Region) {
  for (const Listing &Item : listingsOf(Region)) {
    const VarDecl *Pointer = variableOf(Item.base());
    auto KeepsValue = [&](const Listing &Each) {
      const Modifiers &With = Each.By->With;
      return Each.By->Kind == ClauseKind::NoCopy && !With.TargetPtr &&
             (!With.AllocIf || isZero(P, With.AllocIf->Base.Value)) &&
             (!With.FreeIf || Each.In != &Region ||
              isZero(P, With.FreeIf->Base.Value));
    };
    if (!KeepsValue(Item) || !Pointer || !Pointer->hasLocalStorage() ||
        !isDataPointer(Pointer->getType()) ||
        !PointerValues(P, Region.Body).mayFollow(Item.base()))
      continue;
    bool MayBeSet = llvm::any_of(P.Constructs, [&](const Construct &Other) {
      return Other.isLEO() &&
             Pointer->getDeclContext()->Encloses(Other.Function) &&
             (!llvm::all_of(listingsOf(Other, Pointer), KeepsValue) ||
              collectUses(P, Other.Body).mayWrite(Pointer) ||
              llvm::any_of(Other.Clauses, [&](const Clause &C) {
                return C.With.Into &&
                       mentionsVariable(C.With.Into->Base.Value, Pointer);
              }));
    });
    if (!MayBeSet)
      report(P, Item.Ref->Range,
             fmt::format("with Intel's compiler, 'nocopy' leaves '{}' null, as "
                         "nothing in this function sets it on the device",
                         Item.Ref->Text),
             Item.By->Range,
             fmt::format("write 'in({} : length(0) alloc_if(0) free_if(0))' to "
                         "find its buffer",
                         Pointer->getNameAsString()));
  }
}

} // namespace

void lintPortability(FileFacts &Code, const ConstructPlan &Plan) {
  const Program &P = Code.P;
  const Construct &Region = *Plan.Source;
  if (Region.Kind == DirectiveKind::Offload)
    return lintUnsetNoCopy(P, Region);
  if (!Region.isCompute())
    return;
  bool InKernels = Region.Kind == DirectiveKind::Kernels;
  for (const Kernel &K : Plan.Region.Kernels) {
    if (!InKernels)
      lintAtomicScalars(P, K);
    for (const LoopPlan &Loop : K.Loops) {
      if (!Loop.Written || Loop.Nest.empty())
        continue;
      lintDetectedReductions(P, K, Loop);
      if (!InKernels)
        lintSharedTemporaries(Code, K, Loop);
    }
  }
  if (!InKernels && Plan.Region.Kernels.size() > 1)
    lintMissingBarriers(Code, Plan.Region);
}

} // namespace offloadcc::rules
