#include "check/AccessLog.h"
#include "check/Shadow.h"
#include <emmintrin.h>

namespace offloadcc::rt::check {
namespace {

std::unique_ptr<std::uint64_t[]> takeSnapshot(Address Page) {
  auto Copy = std::make_unique_for_overwrite<std::uint64_t[]>(PageSize / 8);
  // A sanitizer's memcpy would object to the page's other objects.
  const auto *From = static_cast<const volatile __m128i *>(pointerTo(Page));
  for (std::size_t I = 0; I < PageSize / 16; ++I)
    reinterpret_cast<__m128i *>(Copy.get())[I] = From[I];
  // Bytes with no value are zero here, but not on a GPU.
  if (Range Whole = Range::of(Page, PageSize);
      shadow::unionOf(Whole) & SuspectBit)
    shadow::forEachRun(Whole, [&](Range Run, State Found) {
      if (Found == DeviceUnset)
        std::memset(reinterpret_cast<char *>(Copy.get()) + (Run.Begin - Page),
                    0xa5, Run.size());
    });
  return Copy;
}

PageBits findChanges(Address Page, const std::uint64_t *Before) {
  const auto *Now = static_cast<const __m128i *>(pointerTo(Page));
  const auto *Old = reinterpret_cast<const __m128i *>(Before);
  PageBits Changed;
  for (std::size_t I = 0; I < PageSize / 16; ++I) {
    std::uint64_t Equal = _mm_movemask_epi8(_mm_cmpeq_epi8(Now[I], Old[I]));
    Changed.Words[I / 4] |= (Equal ^ 0xffff) << I % 4 * 16;
  }
  return Changed;
}

} // namespace

void PageBits::add(Range Bytes) {
  std::size_t First = Bytes.Begin % PageSize, End = First + Bytes.size();
  assert(End <= PageSize);
  while (First < End) {
    std::size_t Count = std::min(End - First, 64 - First % 64);
    std::uint64_t Mask = UINT64_MAX >> (64 - Count) << First % 64;
    std::atomic_ref Word(Words[First / 64]);
    if (Count == 64)
      Word.store(Mask, std::memory_order_relaxed);
    else if (Mask & ~Word.load(std::memory_order_relaxed))
      Word.fetch_or(Mask, std::memory_order_relaxed);
    First += Count;
  }
}

AccessLog::Page &AccessLog::find(Address At, const char *Name,
                                 bool NeedsSnapshot) {
  struct Recent {
    std::uint64_t Serial;
    Address Begin;
    Page *Found;
    bool HasSnapshot;
  };
  static constinit thread_local std::array<Recent, 61> Cache{};
  Address Begin = pageOf(At);
  Recent &Known = Cache[Begin / PageSize % Cache.size()];
  if (Known.Serial == Serial && Known.Begin == Begin &&
      (Known.HasSnapshot || !NeedsSnapshot))
    return *Known.Found;

  std::scoped_lock Guard(Lock);
  if (!Pages.contains(Begin))
    HasProgressed = true;
  Page &Found = Pages[Begin];
  if (!Found.Name)
    Found.Name = Name;
  if (NeedsSnapshot && !Found.Before)
    Found.Before = takeSnapshot(Begin);
  Known = {Serial, Begin, &Found, Found.Before != nullptr};
  return Found;
}

void AccessLog::read(Range Bytes, const char *Name) {
  if (!HasRead)
    HasRead = true;
  forEachPage(
      Bytes, [&](Range Part) { find(Part.Begin, Name, false).Read.add(Part); });
}

void AccessLog::store(Range Bytes, const char *Name, bool IsAtomic) {
  if (!HasProgressed)
    HasProgressed = true;
  forEachPage(Bytes, [&](Range Part) {
    Page &Found = find(Part.Begin, Name, true);
    (IsAtomic ? Found.Atomic : Found.Stored).add(Part);
  });
}

void AccessLog::pendingStore(Range Bytes) {
  forEachPage(Bytes, [&](Range Part) {
    find(Part.Begin, nullptr, false).Stored.add(Part);
  });
}

void AccessLog::finish(const Visitor &Visit) {
  for (; !Pages.empty(); Pages.erase(Pages.begin())) {
    auto &[Begin, Each] = *Pages.begin();
    // An atomic update may start with a plain load.
    Each.Read.remove(Each.Atomic);
    PageBits Same;
    if (Each.Before) {
      PageBits Changed = findChanges(Begin, Each.Before.get());
      Same = Each.Stored;
      Same.remove(Changed);
      Each.Stored.remove(Same);
      Each.Atomic = Each.Atomic & Changed;
    }
    for (auto [How, Bytes] :
         {std::pair(Use::Read, &Each.Read), std::pair(Use::Write, &Each.Stored),
          std::pair(Use::AtomicWrite, &Each.Atomic),
          std::pair(Use::SameStore, &Same)})
      if (!Bytes->empty())
        Visit(Begin, How, *Bytes, Each.Name);
  }
}

} // namespace offloadcc::rt::check
