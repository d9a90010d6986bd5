#include "acc/Reach.h"
#include "core/Error.h"

namespace offloadcc::rt {

using Candidates = SmallVector<Mapping *, 4>;

static Range hullOf(std::span<Mapping *const> Parts) {
  assert(!Parts.empty());
  Range Hull = Parts.front()->Host;
  for (const Mapping *Each : Parts)
    Hull = Hull.joinedWith(Each->Host);
  return Hull;
}

/// Whether the dynamic type of the host's object is one of \p Classes, which
/// may be null. The C++ ABI puts a pointer to its type_info before its vtable.
static bool hasListedType(Address Object, const char *Classes) {
  Address Info =
      Classes ? loadPointer(loadPointer(Object) - sizeof(void *)) : 0;
  if (!Info)
    return false;
  const auto *Name =
      static_cast<const char *>(pointerTo(loadPointer(Info + sizeof(void *))));
  return std::strstr(Classes, fmt::format(" {} ", Name).c_str());
}

/// The object goes on past the end of its type, as far as its mappings do.
static Reached reachOpenEnded(DataEnvironment &Present, Range Object,
                              const offloadcc_reach &Known) {
  std::vector<Mapping *> Parts = Present.table().allOverlapping(Object);
  Present.table().forEachMadeThrough(
      Object.Begin, [&](Mapping &Each) { Parts.push_back(&Each); });
  if (Parts.empty())
    return {};
  Range Hull = hullOf(Parts);
  if (Object.contains(Hull) &&
      std::ranges::all_of(Parts,
                          [](const Mapping *Each) {
                            return Each->IsOneElement || Each->IsImplicit;
                          }) &&
      !hasListedType(Object.Begin, Known.classes))
    fatal("the region uses more of '{}' than the {} bytes of its type, and "
          "the rest is not present{}",
          Known.name, Object.size(),
          note("put the whole object in a data clause: the derived object, or "
               "the struct and a section of its last member"));
  if (areAdjacentOnDevice(Parts) && Hull.contains(Object))
    return {Parts.front(), Hull};
  return {Parts.front(), Hull.joinedWith(Object), true};
}

Reached reachObject(DataEnvironment &Present, Range Object,
                    const offloadcc_reach *Known) {
  assert(!Object.empty());
  unsigned Flags = Known ? Known->flags : 0;
  if (Flags & OFFLOADCC_REACH_OPEN_ENDED)
    return reachOpenEnded(Present, Object, *Known);
  if (Known && hasRange(*Known) && touchedBy(*Known).overlaps(Object))
    Object = Object.clippedTo(touchedBy(*Known));
  Mapping *First = Present.table().overlapping(Object);
  // An image's global is whole, whatever part of it is mapped.
  if (!First || First->Host.contains(Object) ||
      (First->Block.empty() && !First->IsFromMapData))
    return {First, Object};

  std::vector<Mapping *> Parts = Present.table().allOverlapping(Object);
  // A region touches only the elements that are present, but any member.
  if (Flags & OFFLOADCC_REACH_ARRAY)
    Object = Object.clippedTo(hullOf(Parts));
  return {First, Object,
          !areAdjacentOnDevice(Parts) || !(Flags & OFFLOADCC_REACH_ARRAY ||
                                           coversWithoutGaps(Parts, Object))};
}

/// Drops the parts that belong to other objects: those that neither the pointer
/// \p Value nor a run of neighbours leads to.
static void keepOwnParts(std::vector<Mapping *> &Parts, Address Value) {
  auto IsOwn = [&](const Mapping *Each) {
    return Each->Origin == Value || Each->Host.contains(Value);
  };
  auto First = std::ranges::find_if(Parts, IsOwn);
  if (First == Parts.end())
    return;
  auto Last = std::find_if(Parts.rbegin(), Parts.rend(), IsOwn).base();
  while (First != Parts.begin() && First[-1]->Host.End == First[0]->Host.Begin)
    --First;
  while (Last != Parts.end() && Last[-1]->Host.End == Last[0]->Host.Begin)
    ++Last;
  Parts = {First, Last};
}

static Reached reachTouched(DataEnvironment &Present,
                            const offloadcc_reach &Known) {
  Range Touched = touchedBy(Known);
  Mapping *First = Present.table().overlapping(Touched);
  if (!First || First->Host.contains(Touched))
    return {First, Touched};
  if (Touched.size() == Known.size)
    return reachObject(Present, Touched, nullptr);
  std::vector<Mapping *> Parts = Present.table().allOverlapping(Touched);
  if (Known.flags & OFFLOADCC_REACH_MAY_OVERSHOOT)
    keepOwnParts(Parts, addressOf(Known.data));
  // To overrun the sections that clauses gave is a mistake, which --check
  // finds.
  return {Parts.front(), Touched.clippedTo(hullOf(Parts)),
          !areAdjacentOnDevice(Parts)};
}

/// Adds the mappings of the clauses that the pointer stands under.
static void addClauseMappings(DataEnvironment &Present, const Pieces &Own,
                              ReachGroup Pointer, Candidates &Found) {
  for (const offloadcc_reach &Known : Pointer) {
    if (!Known.clause)
      continue;
    Address Value = addressOf(Pointer.front().data);
    auto Here = std::ranges::find_if(Own, [&](const Piece &Each) {
      return Each.Data == Value && Each.Mapped && !Each.IsRow &&
             isSameText(Each.Text, Known.clause);
    });
    if (Here != Own.end()) {
      Found.push_back(Here->Mapped);
    } else if (const ActiveClause *Outer =
                   Present.findActiveClause(Value, Known.clause)) {
      Found.push_back(Outer->Mapped);
      // An 'enter data' inside the construct may have mapped another section
      // for this region.
      Present.table().forEachMadeThrough(Value, [&](Mapping &Later) {
        if (Later.Serial > Outer->Serial && Later.Dynamic &&
            Later.Maker == std::this_thread::get_id())
          Found.push_back(&Later);
      });
    }
  }
}

/// Adds the mappings that a pointer in no clause may stand for. Returns whether
/// a construct in progress lists a section of a pointer with its value.
static bool addOtherMappings(DataEnvironment &Present, const Pieces &Own,
                             Address Value, Candidates &Found) {
  // A closure's copy of a pointer stands under the region's own clause for it.
  for (const Piece &Each : Own)
    if (Each.Data == Value && Each.Mapped && !Each.IsRow &&
        !Each.has(OFFLOADCC_IMPLICIT | OFFLOADCC_BARE_POINTER))
      Found.push_back(Each.Mapped);
  if (!Found.empty())
    return true;
  // An inferred section holds only what its own pointer touches.
  auto Add = [&](Mapping &Each) {
    if (!Each.IsInferred)
      Found.push_back(&Each);
  };
  Present.table().forEachMadeThrough(Value, Add);
  bool IsListed = false;
  for (const ActiveClause &Each : Present.activeClauses()) {
    if (Each.Data != Value || Each.Thread != std::this_thread::get_id())
      continue;
    Add(*Each.Mapped);
    IsListed |= !Each.Mapped->IsImplicit;
  }
  if (Found.empty())
    if (Mapping *Holder = Present.table().holding(Value))
      Add(*Holder);

  auto IsAnotherThreads = [&](const Mapping *Each) {
    return !Each->Dynamic && !Each->IsPermanent &&
           Each->Maker != std::this_thread::get_id() &&
           std::ranges::none_of(
               Present.activeClauses(), [&](const ActiveClause &Open) {
                 return Open.Mapped == Each &&
                        Open.Thread == std::this_thread::get_id();
               });
  };
  if (Found.size() > 1 && !std::ranges::all_of(Found, IsAnotherThreads))
    std::erase_if(Found, IsAnotherThreads);
  return IsListed;
}

Reached reachThrough(DataEnvironment &Present, const Pieces &Own,
                     ReachGroup Pointer) {
  const offloadcc_reach &Known = Pointer.front();
  Address Value = addressOf(Known.data);
  if (!Value)
    return {};
  Range Object = Range::of(Value, Known.size);
  if (Known.flags & OFFLOADCC_REACH_OPEN_ENDED)
    return reachOpenEnded(Present, Object, Known);
  if (hasRange(Known))
    return reachTouched(Present, Known);

  Candidates Found;
  addClauseMappings(Present, Own, Pointer, Found);
  if (Found.empty()) {
    // Clauses may name only some members of the struct that it points at.
    if (Mapping *Part =
            Object.empty() ? nullptr : Present.table().overlapping(Object);
        Part && !Part->Host.contains(Object))
      return reachObject(Present, Object, nullptr);
    bool IsListed = addOtherMappings(Present, Own, Value, Found);
    const Mapping *Named = nullptr;
    for (const Mapping *Each : Found) {
      if (IsListed || Each->IsImplicit)
        continue;
      if (Named && Named->Offset != Each->Offset) {
        // The loop may be empty, and then it needs neither.
        if (Known.flags & OFFLOADCC_REACH_TOUCHED)
          return {};
        Present.reportAmbiguous(Known.name, *Named, *Each);
      }
      Named = Each;
    }
  }
  if (Found.empty())
    return {};
  return {Found.front(), hullOf(Found), !areAdjacentOnDevice(Found)};
}

} // namespace offloadcc::rt
