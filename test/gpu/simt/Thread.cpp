#include "simt/Thread.h"
#include <algorithm>
#include <chrono>
#include <cstring>
#include <fmt/format.h>

namespace simt {

Thread::Thread(const Launch &Job, Machine &Gpu, std::span<unsigned char> Shared,
               Extent Block, Extent Index)
    : Job(Job), Gpu(Gpu), Shared(Shared),
      Special{Index, Job.Block, Block, Job.Grid} {
  enter(*Job.Kernel);
  for (std::size_t I = 0; I < Job.Arguments.size(); ++I)
    std::ranges::copy(Job.Arguments[I],
                      &Local[Job.Kernel->Parameters[I].Offset]);
}

Word Thread::read(const Operand &From) const {
  const Frame &Top = Frames.back();
  switch (From.Is) {
  case Operand::Constant:
    return From.Offset;
  case Operand::Register:
    return Registers[Top.Registers + From.Index] + From.Offset;
  case Operand::NegatedRegister:
    return ~Registers[Top.Registers + From.Index];
  case Operand::Frame:
    return Top.Local + From.Offset;
  case Operand::Special:
    break;
  }
  if (From.Index < 12)
    return Special[From.Index / 3][From.Index % 3];
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

unsigned char *Thread::bytes(Word Address, Word Size) {
  auto Within = [&](std::span<unsigned char> Bytes, Word Offset) {
    return Offset + Size <= Bytes.size() ? &Bytes[Offset] : nullptr;
  };
  unsigned char *Found = Address - LocalWindow < WindowSize
                             ? Within(Local, Address - LocalWindow)
                         : Address - SharedWindow < WindowSize
                             ? Within(Shared, Address - SharedWindow)
                             : Gpu.Global.find(Address, Size);
  if (!Found)
    throw Fault(fmt::format("illegal address {:#x}", Address));
  return Found;
}

Word Thread::load(Word Address, unsigned Size) {
  Word Value = 0;
  std::memcpy(&Value, bytes(Address, Size), Size);
  return Value;
}

std::string Thread::loadString(Word Address) {
  std::string Text;
  while (char C = load(Address++, 1))
    Text += C;
  return Text;
}

unsigned char *Thread::access(const Instruction &I, const Operand &At,
                              Word Size) {
  Word Address = read(At);
  if (Address % Size)
    throw Fault(fmt::format("misaligned address {:#x}", Address));
  if (I.In == Space::Shared || I.In == Space::Local) {
    if (Address >= WindowSize)
      throw Fault("a shared or local access has a generic address");
    Address += I.In == Space::Shared ? SharedWindow : LocalWindow;
  }
  if (I.In == Space::Global && (Address - SharedWindow < WindowSize ||
                                Address - LocalWindow < WindowSize))
    throw Fault("a global access has a shared or local address");
  if (I.Op == Opcode::Atom && Address - LocalWindow < WindowSize)
    throw Fault("an atomic operation on local memory");
  if (FirstAddresses && Address < SharedWindow)
    FirstAddresses->emplace(&I, Address);
  return bytes(Address, Size);
}

void Thread::run(unsigned Steps) {
  const Instruction *I = nullptr;
  try {
    while (Steps-- && Now == State::Ready) {
      I = Frames.back().Next++;
      if (I->Op == Opcode::Sleep)
        return;
      if (read(I->Guard) & 1)
        execute(*I);
    }
  } catch (const FailedAssertion &) {
    throw;
  } catch (const Fault &Error) {
    throw Fault(fmt::format("line {}: {}", I->Line, Error.what()));
  }
}

void Thread::execute(const Instruction &I) {
  const std::vector<Operand> &Ops = I.Operands;
  auto Input = [&](unsigned N) { return N < Ops.size() ? read(Ops[N]) : 0; };
  unsigned Size = I.Result.bytes(), Count = Ops.size() - 1;
  Frame &Top = Frames.back();
  switch (I.Op) {
  case Opcode::Move:
    return move(I);
  case Opcode::Call:
    return call(I);
  case Opcode::Return:
    return leave();
  case Opcode::Fence:
    return;
  case Opcode::Trap:
    throw Fault("trap");
  case Opcode::Exit:
    Now = State::Done;
    return;
  case Opcode::Barrier:
    Now = State::AtBarrier;
    return;
  case Opcode::Shuffle:
    Now = State::AtShuffle;
    return;
  case Opcode::Branch:
    Top.Next = &Top.Of->Code[Input(0)];
    return;
  case Opcode::BranchIndexed:
    Top.Next = &Top.Of->Code[Input(1 + std::uint32_t(Input(0)))];
    return;
  case Opcode::Load: {
    const unsigned char *From = access(I, Ops.back(), Size * Count);
    for (unsigned N = 0; N < Count; ++N) {
      Word Value = 0;
      std::memcpy(&Value, From + N * Size, Size);
      write(Ops[N], I.Result.extend(Value));
    }
    return;
  }
  case Opcode::Store: {
    unsigned char *To = access(I, Ops[0], Size * Count);
    for (unsigned N = 0; N < Count; ++N) {
      Word Value = Input(1 + N);
      std::memcpy(To + N * Size, &Value, Size);
    }
    return;
  }
  case Opcode::Atom: {
    unsigned char *At = access(I, Ops[1], Size);
    Word Old = 0;
    std::memcpy(&Old, At, Size);
    Word New = computeAtomic(I, Old, Input(2), Input(3));
    std::memcpy(At, &New, Size);
    return write(Ops[0], Old);
  }
  default:
    return write(Ops[0],
                 compute(I, Input(1), Input(2), Input(3), Input(4), Carry));
  }
}

// `mov` also splits a register into a vector, or joins one.
void Thread::move(const Instruction &I) {
  unsigned Parts = I.Operands.size() - 1;
  Type Part = {Type::Bits, std::uint8_t(I.Result.Width / Parts)};
  Word Whole = I.FirstCount > 1 ? read(I.Operands.back()) : 0;
  for (unsigned N = 0; N < Parts; ++N) {
    if (I.FirstCount > 1)
      write(I.Operands[N], Part.truncate(Whole >> N * Part.Width));
    else
      Whole |= Part.truncate(read(I.Operands[1 + N])) << N * Part.Width;
  }
  if (I.FirstCount == 1)
    write(I.Operands[0], Whole);
}

void Thread::enter(const Function &Callee) {
  // The driver makes room for all but the frames of recursive calls.
  auto First = std::ranges::find(Frames, &Callee, &Frame::Of);
  if (First != Frames.end() && Local.size() - First->Local > Gpu.StackLimit)
    throw Fault("stack overflow");
  Frames.push_back(
      {&Callee, Callee.Code.data(), Registers.size(), Local.size()});
  Registers.resize(Registers.size() + Callee.Registers, ~Word(0));
  Local.resize(Local.size() + Callee.FrameSize, Poison);
}

void Thread::call(const Instruction &I) {
  const Function *Callee = Job.Code->at(read(I.Operands[0]));
  if (!Callee || Callee->Parameters.size() != I.Arguments.size())
    throw Fault("a call to something that is not such a function");
  std::size_t From = Frames.back().Local;
  if (!Callee->IsDefined) {
    std::vector<Word> Arguments;
    Arguments.reserve(I.Arguments.size());
    for (Slot Argument : I.Arguments)
      Arguments.push_back(
          load(LocalWindow + From + Argument.Offset, Argument.Size));
    Word Result = systemCall(Callee->Name, Arguments, *this, Gpu);
    for (Slot To : I.Results)
      std::memcpy(&Local[From + To.Offset], &Result, To.Size);
    return;
  }
  enter(*Callee);
  for (std::size_t N = 0; N < I.Arguments.size(); ++N)
    std::memcpy(&Local[Frames.back().Local + Callee->Parameters[N].Offset],
                &Local[From + I.Arguments[N].Offset],
                Callee->Parameters[N].Size);
}

void Thread::leave() {
  if (Frames.size() == 1) {
    Now = State::Done;
    return;
  }
  Frame Left = Frames.back();
  Frames.pop_back();
  for (Slot To : Frames.back().Next[-1].Results)
    std::memcpy(&Local[Frames.back().Local + To.Offset],
                &Local[Left.Local + Left.Of->Results.at(0).Offset], To.Size);
  Registers.resize(Left.Registers);
  Local.resize(Left.Local);
}

} // namespace simt
