// Finds or makes the device storage for each part of an operation.
#include "core/Error.h"
#include "core/Transfer.h"
#include "leo/Operation.h"

namespace offloadcc::rt {

static Range rangeOf(const offloadcc_variable &Variable) {
  return Range::of(Variable.address, Variable.size);
}

Mapping &Operation::storageOf(const offloadcc_variable &Variable,
                              std::size_t Align, Range Overwritten) {
  if (Variable.storage != OFFLOADCC_LOCAL)
    return Target.buffers().staticVariable(Variable);
  for (const auto &Each : LocalCopies)
    if (Each->Host.contains(rangeOf(Variable)))
      return *Each;
  return *LocalCopies.emplace_back(
      Directive.frame->copyOf(Target.context(), Variable, Align, Overwritten));
}

Mapping *Operation::holderOf(const Move &Each, Range Overwritten) {
  const offloadcc_variable *Variable = Each.Ref->variable;
  if (Variable && rangeOf(*Variable).contains(Each.Pointer))
    return &storageOf(*Variable, 0, Overwritten);
  return Target.buffers().holding(Each.Pointer);
}

/// Another item of the directive that copies a variable in which \p Each lies.
const Move *Operation::variableHolding(const Move &Each) const {
  Range Bytes = Each.Pointer ? Each.Bytes.span() : rangeOf(*Each.Ref->variable);
  for (const Move &Other : Data)
    if (!Other.Pointer && !Other.namesOnlyPointer() && !Other.Item->into &&
        Other.has(OFFLOADCC_IN | OFFLOADCC_OUT) && !Bytes.empty() &&
        rangeOf(*Other.Ref->variable).contains(Bytes) &&
        (Each.Pointer || rangeOf(*Other.Ref->variable) != Bytes))
      return &Other;
  return nullptr;
}

void Operation::locateVariables() {
  // Variables that are overwritten go first, since they may get new copies. A
  // reference to a part of another variable goes last, and shares its copy.
  auto TurnOf = [&](const Move &Each) {
    return Each.has(OFFLOADCC_REFERENCE) && variableHolding(Each) ? 2
           : Each.has(OFFLOADCC_IN)                               ? 0
                                                                  : 1;
  };
  for (int Turn : {0, 1, 2}) {
    for (Move &Each : Data) {
      if (Each.Mapped || Each.Pointer || Each.namesOnlyPointer() ||
          TurnOf(Each) != Turn)
        continue;
      Each.Mapped =
          &storageOf(*Each.Ref->variable, Each.Item->align, Each.overwritten());
      if (!Each.Bytes.empty() && !Each.Mapped->Host.contains(Each.Bytes.span()))
        fatal("'{}' at {} is not within the variable '{}' at {}",
              Each.Ref->text, Each.Bytes.span(), Each.Ref->variable->name,
              Each.Mapped->Host);
    }
  }
}

bool Operation::allocateOnDevice(Move &Each) {
  const offloadcc_ref &Whole = Each.Item->alloc ? *Each.Item->alloc : *Each.Ref;
  Each.Mapped = Target.buffers().acquireOnDevice(
      Each.Ref->text, sectionAt(Whole, 0).span().End, Each.Item->align);
  if (!Each.Mapped)
    return false;
  Each.Data = Each.Mapped->Host.Begin;
  Each.Bytes = sectionAt(*Each.Ref, Each.Data);
  Target.buffers().findOnDevice(Each.Ref->text, Each.Bytes.span());
  storePointer(Each.Pointer, Each.Data);
  return true;
}

bool Operation::allocate(Move &Each) {
  if (Each.has(OFFLOADCC_TARGETPTR))
    return Each.IsCounted = allocateOnDevice(Each);
  Range Used = Each.Bytes.span(), Allocated = Each.Allocated;
  Address Origin = loadPointer(Each.Pointer);
  Address Anchor = Allocated.Begin;
  if (Allocated.empty()) {
    if (Used.empty())
      return true;
    if (Each.has(OFFLOADCC_PRESENT) && !Target.buffers().holding(Used.Begin))
      fatal(
          "the region indexes '{}', which has no length and no buffer on {}{}",
          Each.Ref->text, Target.context().name(),
          note(fmt::format("write 'inout({} : length(count))'",
                           Each.Ref->text)));
    Allocated = {std::min(Origin, Used.Begin), Used.End};
    Anchor = Origin;
  } else if (Used.empty() || !Each.has(OFFLOADCC_IN | OFFLOADCC_OUT)) {
    Used = Allocated;
  }
  Each.Mapped = Target.buffers().acquire(
      {Each.Ref->text, Origin, Used, Allocated,
       Layout::ofBuffer(Allocated, Anchor, Each.Item->align),
       Each.overwritten()});
  if (Each.Mapped && Each.Mapped->Dynamic == 1)
    Each.Mapped->ElementSize = Each.Ref->element_size;
  return Each.IsCounted = Each.Mapped != nullptr;
}

void Operation::findBuffer(Move &Each) {
  Buffers &Memory = Target.buffers();
  Range Used = Each.Bytes.span();
  if (Each.has(OFFLOADCC_TARGETPTR)) {
    if (!Each.Item->into && Each.copies(OFFLOADCC_IN | OFFLOADCC_OUT))
      fatal("'{}' is a targetptr, so it has no host data to copy{}",
            Each.Ref->text, note("name the other side with into"));
    Each.Mapped = &Memory.findOnDevice(Each.Ref->text, Used);
    return;
  }
  if (!Each.Data)
    return;
  if (!Each.has(OFFLOADCC_IN | OFFLOADCC_OUT) &&
      Each.has(OFFLOADCC_BARE_POINTER))
    Used.End = Used.Begin;
  // An empty allocation makes no buffer, but can name one.
  Each.Mapped = Each.has(OFFLOADCC_ALLOC)
                    ? Memory.holding(Used.Begin)
                    : &Memory.find(Each.Ref->text, Each.Data, Used);
}

const Move *Operation::locate() {
  // The largest go first, so that clauses may name parts of each other.
  SmallVector<Move *, 8> Allocating;
  SmallVector<Move *, 2> Aliases;
  for (Move &Each : Data) {
    if (!Each.looksUpBuffer() || !Each.has(OFFLOADCC_ALLOC) ||
        Each.isAllocatedByRegion())
      continue;
    // A pointer into a variable that moves too needs no buffer of its own.
    if (Each.has(OFFLOADCC_FREE) && !Each.has(OFFLOADCC_TARGETPTR) &&
        !Each.Item->alloc && !Each.Item->align && variableHolding(Each) &&
        !Target.buffers().holdsAnyOf(Each.Bytes.span()))
      Aliases.push_back(&Each);
    else
      Allocating.push_back(&Each);
  }
  std::ranges::sort(Allocating, std::greater(), [](const Move *Each) {
    return Each->Allocated.empty()
               ? Each->Bytes.span().End - loadPointer(Each->Pointer)
               : Each->Allocated.size();
  });
  for (Move *Each : Allocating) {
    if (allocate(*Each))
      continue;
    for (const Move *Earlier : Allocating)
      if (Earlier->IsCounted)
        Target.buffers().release(*Earlier->Mapped);
    return Each;
  }

  locateVariables();
  for (Move *Each : Aliases)
    Each->Mapped = variableHolding(*Each)->Mapped;
  for (Move &Each : Data) {
    if (!Each.looksUpBuffer() || Each.isAllocatedByRegion())
      continue;
    if (!Each.Mapped)
      findBuffer(Each);
    Each.Holder = holderOf(Each, Range::of(Each.Pointer, sizeof(void *)));
  }
  return nullptr;
}

void Operation::adoptPreallocated(Move &Each) {
  Mapping *Holder = holderOf(Each);
  Address Block =
      Holder ? fetchPointer(On, Holder->translate(Each.Pointer)) : 0;
  if (!Block)
    fatal("'{}' is preallocated, but the device has not set it",
          Each.Ref->text);
  Each.Data = Block;
  Each.Bytes = sectionAt(*Each.Ref, Block);
  Each.Mapped = &Target.buffers().adoptOnDevice(
      Each.Ref->text, {Block, std::max(Block + 1, Each.Bytes.span().End)});
  Each.IsCounted = true;
  storePointer(Each.Pointer, Block);
}

} // namespace offloadcc::rt
