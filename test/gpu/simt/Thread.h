// One GPU thread, which runs a few instructions at a time.
#ifndef OFFLOADCC_TEST_GPU_SIMT_THREAD_H
#define OFFLOADCC_TEST_GPU_SIMT_THREAD_H

#include "simt/Grid.h"
#include <optional>

namespace simt {

class Thread {
public:
  enum class State { Ready, AtBarrier, AtShuffle, Done };

  Thread(const Launch &Job, Machine &Gpu, std::span<unsigned char> Shared,
         Extent Block, Extent Index);

  /// Stops early to wait, to sleep or at the end. Throws Fault.
  void run(unsigned Steps);

  State state() const { return Now; }
  /// The barrier or shuffle that it waits at.
  const Instruction &waitingAt() const { return Frames.back().Next[-1]; }
  void resume() { Now = State::Ready; }

  Word read(const Operand &From) const;
  void write(const Operand &To, Word Value) {
    Registers[Frames.back().Registers + To.Index] = Value;
  }

  /// The bytes at a generic address. Throws Fault.
  unsigned char *bytes(Word Address, Word Size);
  Word load(Word Address, unsigned Size);
  std::string loadString(Word Address);

  /// When set, takes the first global address that each instruction touches.
  std::optional<std::map<const Instruction *, Word>> FirstAddresses;

private:
  struct Frame {
    const Function *Of;
    const Instruction *Next;
    /// Where its part of Registers and of Local begins.
    std::size_t Registers, Local;
  };

  void execute(const Instruction &I);
  unsigned char *access(const Instruction &I, const Operand &At, Word Size);
  void move(const Instruction &I);
  void enter(const Function &Callee);
  void call(const Instruction &I);
  void leave();

  const Launch &Job;
  Machine &Gpu;
  std::span<unsigned char> Shared;
  std::array<Extent, 4> Special;
  std::vector<Frame> Frames;
  std::vector<Word> Registers;
  std::vector<unsigned char> Local;
  State Now = State::Ready;
  bool Carry = false;
};

/// Whether the driver, and not the module, defines \p Name.
bool isSystemCall(std::string_view Name);
Word systemCall(std::string_view Name, std::span<const Word> Arguments,
                Thread &Caller, Machine &Gpu);

} // namespace simt

#endif
