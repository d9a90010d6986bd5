// A LEO directive allocates, copies in, runs, copies out and frees. Where a
// buffer lasts for just one region, one `map` does all that. Otherwise the
// steps become directives of their own, around the region.
#ifndef OFFLOADCC_MIGRATE_LEO_STEPS_H
#define OFFLOADCC_MIGRATE_LEO_STEPS_H

#include "LEO.h"
#include "Sections.h"

namespace offloadcc::migrate {

/// An `alloc_if` or a `free_if`: nothing for never, and empty for always.
using When = std::optional<std::string>;

/// What one directive does, as its items are translated.
class Steps {
public:
  Steps(Rewrite &Out, const ConstructPlan &Plan, Style How);

  When whenOf(const std::optional<DataRef> &Given, bool Default);
  /// \p Ref, which is \p Item or its `into`, with the length of \p Item.
  Section sectionOfItem(const Listing &Item, const DataRef &Ref);
  /// Whether some clause sends \p Variable.
  bool isSent(const clang::VarDecl *Variable) const;
  /// One `target` can map only one section of an array.
  bool isListedTwice(const Listing &Item, const Section &Part);
  /// Copies \p Part before the region, after it, or both.
  void update(const Section &Part, bool In, bool Back);
  /// \p There is the device's side of \p Item.
  void copyInto(const Listing &Item, const Section &There);
  /// Lines that copy \p Source to \p Destination. \p In says that the second is
  /// the device's, and not the first.
  Lines copy(const Section &Source, const Section &Destination, bool In);
  /// Whether the region may see, or send back, elements of \p Variable that
  /// nothing has set. LEO's are zero. \p IsSentInPart says that some are sent.
  bool showsUnsetData(const clang::VarDecl *Variable, bool IsSentInPart) const;
  /// Maps \p Whole around the other steps, and clears it if it is new.
  void clear(const Section &Whole);
  /// Keeps the device's value of a pointer for later regions.
  void keepPointer(const clang::VarDecl *Variable);
  /// Replaces the directive with the steps.
  void write();
  /// A directive with the device, that acts if \p Condition and Test hold.
  Pragma start(std::string Name, const std::string &Condition) const;

  Rewrite &Out;
  Unit &U;
  const Program &P;
  const Construct &D;
  /// Null unless it is an `offload`.
  const Kernel *K;
  const Uses &Used;
  bool RunsCode;
  /// Whether one `defaultmap` stands for the scalars that no clause lists.
  bool CopiesScalars;
  /// The `if` condition, and the device as a number and as a clause. Each may
  /// be empty.
  std::string Test, DeviceNumber, Device;

  // The steps, in the order in which they run.
  Lines Zeroed;
  /// By their conditions.
  std::map<std::string, Maps> Enters;
  Lines Allocations, Sends;
  Maps Around, Data;
  Lines Fetches, Releases;
  std::map<std::string, Maps> Exits;
  /// What Zeroed has mapped.
  Maps Cleared;

  /// Pointers to memory that a region allocated.
  std::vector<std::string> Handles;
  /// The operands of the item being translated, and those that more than one
  /// directive may evaluate.
  std::vector<const clang::Expr *> Bounds, Repeated;

private:
  void chooseDevice();
  /// `length` may count the scalars of an array of rows, and OpenMP counts
  /// rows. Empty if those scalars may not make whole rows.
  std::string rowsOf(const clang::Expr *Base, const clang::Expr *Length);
};

/// An item that is a pointer, whose target has a buffer on the device.
/// \p There is the device's side of \p Item.
void translateBuffer(Steps &S, const Listing &Item, const DataRef &There);

/// An array of pointers with `extent`, each of which has a buffer.
void translateRows(Steps &S, const Listing &Item, const DataRef &There);

/// A buffer that is made, or freed, by a line of its own.
struct Allocation {
  Section Buffer;
  /// Empty for always.
  std::string Condition;
  /// Empty for the alignment of its elements.
  std::string Align = {};
  bool Clears = false;
};
/// Each calls a helper if the program relies on alignment.
Line allocate(Steps &S, const Allocation &Wanted);
Line release(Steps &S, const Allocation &Old);

/// Declines if the region may rely on the alignment of a variable, which only a
/// plain `map` can give it.
void checkAlignedVariables(Steps &S);

/// Has \p New fill in the `status` clause's variable, if there is one.
void addStatus(Steps &S, Replacement &New);

/// An item that has one place on the device, whatever the modifiers say.
void translateVariable(Steps &S, const Listing &Item, const DataRef &There);

/// What the region uses and no clause lists.
void translateImplicitData(Steps &S);

} // namespace offloadcc::migrate

#endif
