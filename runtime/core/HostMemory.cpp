#include "core/HostMemory.h"
#include "core/Error.h"
#include <array>
#include <cerrno>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/uio.h>
#include <unistd.h>

namespace offloadcc::rt {
namespace {

struct Placement {
  Address At;
  Range Object{};
  const char *File = nullptr;
  bool IsReadOnly = false;
  /// The part of At's segment that comes from the file, and where it is there.
  Range Stored{};
  std::size_t FileOffset = 0;
};

int visitLoadedObject(dl_phdr_info *Object, std::size_t, void *Result) {
  Placement Found{static_cast<Placement *>(Result)->At};
  Found.Object = {UINTPTR_MAX, 0};
  for (const auto &Segment : std::span(Object->dlpi_phdr, Object->dlpi_phnum)) {
    Range Bytes =
        Range::of(Object->dlpi_addr + Segment.p_vaddr, Segment.p_memsz);
    if (Segment.p_type == PT_GNU_RELRO && Bytes.contains(Found.At))
      Found.IsReadOnly = true;
    if (Segment.p_type != PT_LOAD)
      continue;
    Found.Object = Found.Object.joinedWith(Bytes);
    if (!Bytes.contains(Found.At))
      continue;
    Found.File =
        *Object->dlpi_name ? Object->dlpi_name : "/proc/thread-self/exe";
    Found.IsReadOnly |= !(Segment.p_flags & PF_W);
    Found.Stored = Range::of(Bytes.Begin, Segment.p_filesz);
    Found.FileOffset = Segment.p_offset;
  }
  if (Found.File)
    *static_cast<Placement *>(Result) = Found;
  return Found.File != nullptr;
}

Placement locate(Address At) {
  Placement Result{At};
  dl_iterate_phdr(visitLoadedObject, &Result);
  return Result;
}

} // namespace

Range loadedObjectAt(Address At) { return locate(At).Object; }

Range mainProgram() { return loadedObjectAt(getauxval(AT_PHDR)); }

static bool isCopyRelocated(Address At, const link_map &Object) {
  Address Table = 0;
  std::size_t Size = 0;
  for (const ElfW(Dyn) *Each = Object.l_ld; Each->d_tag != DT_NULL; ++Each) {
    if (Each->d_tag == DT_RELA)
      Table = Each->d_un.d_ptr;
    if (Each->d_tag == DT_RELASZ)
      Size = Each->d_un.d_val;
  }
  return std::ranges::any_of(
      std::span(static_cast<const ElfW(Rela) *>(pointerTo(Table)),
                Size / sizeof(ElfW(Rela))),
      [&](const ElfW(Rela) & Each) {
        return ELF64_R_TYPE(Each.r_info) == R_X86_64_COPY &&
               Object.l_addr + Each.r_offset == At;
      });
}

bool isOverriding(Address At, Range Library) {
  Dl_info Place;
  void *Symbol = nullptr, *Object = nullptr;
  return !Library.contains(At) &&
         dladdr1(pointerTo(At), &Place, &Symbol, RTLD_DL_SYMENT) && Symbol &&
         static_cast<ElfW(Sym) *>(Symbol)->st_shndx != SHN_UNDEF &&
         dladdr1(pointerTo(At), &Place, &Object, RTLD_DL_LINKMAP) &&
         !isCopyRelocated(At, *static_cast<link_map *>(Object));
}

bool isReadOnly(Address At) { return locate(At).IsReadOnly; }

bool isOnOwnStack(Address At) {
  static constinit thread_local Address StackEnd = 0;
  if (pthread_attr_t Settings;
      !StackEnd && pthread_getattr_np(pthread_self(), &Settings) == 0) {
    void *Lowest;
    std::size_t Size;
    if (pthread_attr_getstack(&Settings, &Lowest, &Size) == 0)
      StackEnd = addressOf(Lowest) + Size;
    pthread_attr_destroy(&Settings);
  }
  return Range{addressOf(__builtin_frame_address(0)), StackEnd}.contains(At);
}

/// How many of \p Count pages can be read, from \p First on in steps of \p
/// Step.
static std::size_t countReadable(Address First, std::size_t Count,
                                 Address Step) {
  constexpr std::size_t Batch = 256;
  std::array<iovec, Batch> Pages;
  std::array<char, Batch> Bytes;
  for (std::size_t Done = 0; Done < Count; Done += Batch) {
    std::size_t Asked = std::min(Batch, Count - Done);
    for (std::size_t I = 0; I < Asked; ++I)
      Pages[I] = {pointerTo(First + (Done + I) * Step), 1};
    iovec Into{Bytes.data(), Asked};
    ssize_t Read =
        process_vm_readv(threadId(), &Into, 1, Pages.data(), Asked, 0);
    if (Read < 0 && errno != EFAULT)
      fatal("cannot tell how much of the data at {:#x} exists: {}{}", First,
            std::strerror(errno), note("give its length in a data clause"));
    if (Read < static_cast<ssize_t>(Asked))
      return Done + std::max<ssize_t>(Read, 0);
  }
  return Count;
}

Range readableAround(Address Inside, Range Bytes) {
  Address Page = Inside & ~(PageSize - 1);
  std::size_t Above = (Bytes.End - 1) / PageSize - Page / PageSize + 1;
  std::size_t Below = Page / PageSize - Bytes.Begin / PageSize;
  Above = countReadable(Page, Above, PageSize);
  Below = countReadable(Page - PageSize, Below, -PageSize);
  return Bytes.clippedTo({Page - Below * PageSize, Page + Above * PageSize});
}

std::vector<std::byte> staticInitialValue(Range Bytes) {
  Placement Where = locate(Bytes.Begin);
  Range Stored = Bytes.clippedTo(Where.Stored);
  if (Stored.empty())
    return {};
  std::vector<std::byte> Value(Stored.size());
  if (Where.IsReadOnly) {
    std::memcpy(Value.data(), pointerTo(Stored.Begin), Value.size());
    return Value;
  }

  // The host may have changed its copy, but not the file's.
  int File = open(Where.File, O_RDONLY | O_CLOEXEC);
  std::size_t Start = Where.FileOffset + (Stored.Begin - Where.Stored.Begin);
  for (std::size_t Done = 0; Done < Value.size();) {
    ssize_t Count = File < 0 ? -1
                             : pread(File, Value.data() + Done,
                                     Value.size() - Done, Start + Done);
    if (Count <= 0)
      fatal("cannot read a static variable's first value from '{}': {}",
            Where.File, std::strerror(errno));
    Done += Count;
  }
  close(File);
  return Value;
}

} // namespace offloadcc::rt
