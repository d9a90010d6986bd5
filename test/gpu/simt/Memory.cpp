#include "simt/Memory.h"
#include <algorithm>
#include <cstring>
#include <sys/mman.h>

namespace simt {

// A block is an inaccessible range, which gives its address, and then its data.
static Word roomFor(Word Size) { return (Size | 4095) + 1; }

Word Memory::allocate(Word Size) {
  Word Room = roomFor(Size);
  auto *Block = static_cast<char *>(
      mmap(nullptr, 2 * Room, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  if (Block == MAP_FAILED ||
      mprotect(Block + Room, Room, PROT_READ | PROT_WRITE) != 0)
    return 0;
  std::memset(Block + Room, Poison, std::min<Word>(Size, 16 << 20));
  SizeByAddress[reinterpret_cast<Word>(Block)] = Size;
  Used += Size;
  return reinterpret_cast<Word>(Block);
}

bool Memory::release(Word Address) {
  auto Found = SizeByAddress.find(Address);
  if (Found == SizeByAddress.end())
    return false;
  munmap(reinterpret_cast<void *>(Address), 2 * roomFor(Found->second));
  Used -= Found->second;
  SizeByAddress.erase(Found);
  return true;
}

unsigned char *Memory::find(Word Address, Word Size) {
  auto After = SizeByAddress.upper_bound(Address);
  if (After == SizeByAddress.begin())
    return nullptr;
  auto [Begin, BlockSize] = *std::prev(After);
  if (Size > BlockSize || Address - Begin > BlockSize - Size)
    return nullptr;
  return reinterpret_cast<unsigned char *>(Address + roomFor(BlockSize));
}

} // namespace simt
