// Device memory. Its addresses fault on the host, and the host's fault here.
#ifndef OFFLOADCC_TEST_GPU_SIMT_MEMORY_H
#define OFFLOADCC_TEST_GPU_SIMT_MEMORY_H

#include <cstdint>
#include <map>
#include <stdexcept>

namespace simt {

using Word = std::uint64_t;

/// Where a thread's shared and local memory lie among generic addresses.
constexpr Word SharedWindow = Word(0xa) << 56, LocalWindow = Word(0xb) << 56;
constexpr Word WindowSize = Word(1) << 32;

/// What memory holds before it is written: NaN, or a number below zero.
constexpr unsigned char Poison = 0xff;

/// Something that a GPU would refuse, or on which its behaviour is undefined.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct FailedAssertion : Fault {
  using Fault::Fault;
};

/// Not thread-safe.
class Memory {
public:
  Word allocate(Word Size);
  /// False unless \p Address came from allocate().
  bool release(Word Address);
  /// Null unless one block holds all the bytes.
  unsigned char *find(Word Address, Word Size);
  Word used() const { return Used; }

private:
  std::map<Word, Word> SizeByAddress;
  Word Used = 0;
};

} // namespace simt

#endif
