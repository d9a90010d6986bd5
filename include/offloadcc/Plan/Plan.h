// What is decided about each directive of a file, as plain values. Lint reports
// on these plans, and Lower writes them out.
#ifndef OFFLOADCC_PLAN_PLAN_H
#define OFFLOADCC_PLAN_PLAN_H

#include "offloadcc/Plan/Kernel.h"

namespace offloadcc {

/// What the host's and the device's parses of a LEO region must agree on.
struct KernelInterface {
  /// The outer variables that the region uses, globals too.
  std::vector<std::string> Variables;
  /// Those that reach the kernel as arguments.
  std::vector<std::string> Captured;
  /// The data that moves with no clause, and whether each comes back.
  std::map<std::string, bool> Moved;

  // Lowering adds these, so a lint does not have them.

  /// A key for each of the kernel's arguments, in order.
  std::vector<std::string> Arguments;
  /// Whether the bounds of a tile are among them.
  bool IsTiled = false;
};

/// By DirectivePlan::Name.
using KernelInterfaces = std::map<std::string, KernelInterface>;

struct ConstructPlan {
  const Construct *Source;
  PlanOptions Options;
  /// Has kernels for a region, and one for a `loop` outside every region.
  RegionPlan Region = {};
};

/// A `loop` or an `atomic` inside a region is part of that region's plan.
struct DirectivePlan {
  /// Such as `main_18`. Unique in the file, and the same in both parses.
  std::string Name;
  /// What the device's parse found for this region, if there was one.
  std::optional<KernelInterface> Device = {};
  /// Each candidate has a plan for every instantiation of the directive's
  /// function. The first is the best; see addGeneralCandidate() for the others.
  std::deque<std::deque<ConstructPlan>> Candidates = {};

  const Construct &first() const { return *Candidates.front().front().Source; }
  /// Whether addGeneralCandidate() has any more to give.
  bool canBeMoreGeneral() const {
    return Candidates.back().front().Options.AutoParallel;
  }
};

struct ProgramPlan {
  /// By Directive::Token, and so in the order of the source.
  std::map<unsigned, DirectivePlan> Directives;
  /// The calls to routines with `bind` in the functions that regions may call,
  /// each with the name that it is bound to.
  std::vector<std::pair<const clang::CallExpr *, std::string>> BoundCalls;

  /// Visits the best plan of each construct.
  void
  forEachConstruct(llvm::function_ref<void(const ConstructPlan &)> Visit) const;
};

/// \p P has passed validate(). \p Device is from the device's parse, if any.
ProgramPlan planProgram(const Program &P, const KernelInterfaces &Device = {});

/// A template has one text for all its instantiations. For when their best
/// plans cannot share one, this adds a candidate that uses nothing about their
/// types, and after that one that also leaves unmarked loops sequential.
void addGeneralCandidate(const Program &P, DirectivePlan &Directive);

/// Of the LEO regions in \p Plan.
KernelInterfaces interfacesOf(const Program &P, const ProgramPlan &Plan);

} // namespace offloadcc

#endif
