// The part of PTX that LLVM and libdevice emit, decoded for interpretation.
#ifndef OFFLOADCC_TEST_GPU_SIMT_PTX_H
#define OFFLOADCC_TEST_GPU_SIMT_PTX_H

#include "simt/Memory.h"
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace simt {

enum class Opcode : std::uint8_t {
  // Opcodes that compute one register from others.
  Abs,
  Add,
  AddCarry,
  And,
  Bfe,
  Bfi,
  Bfind,
  Brev,
  Clz,
  CopySign,
  Cos,
  Cvt,
  Cvta,
  Div,
  Ex2,
  Fma,
  IsSpace,
  Lg2,
  Mad,
  MadCarry,
  Max,
  Min,
  Mul,
  Neg,
  Not,
  Or,
  Popc,
  Prmt,
  Rcp,
  Rem,
  Rsqrt,
  Selp,
  Setp,
  Shf,
  Shl,
  Shr,
  Sin,
  Sqrt,
  Sub,
  SubCarry,
  Tanh,
  Xor,
  // The others.
  Atom,
  Barrier,
  Branch,
  BranchIndexed,
  Call,
  Exit,
  Fence,
  Load,
  Move,
  Return,
  Shuffle,
  Sleep,
  Store,
  Trap
};

struct Type {
  enum Kind : std::uint8_t { Bits, Unsigned, Signed, Float } Is = Bits;
  /// 1 for a predicate.
  std::uint8_t Width = 0;

  unsigned bytes() const { return Width / 8; }
  Word truncate(Word Value) const {
    return Width == 64 ? Value : Value & ((Word(1) << Width) - 1);
  }
  /// Widens by the sign or with zeros, as the type asks.
  Word extend(Word Value) const {
    return Is == Signed ? std::int64_t(Value << (64 - Width)) >> (64 - Width)
                        : truncate(Value);
  }
};

enum class Space : std::uint8_t { Generic, Global, Shared, Local };

/// An instruction's suffixes, other than its types and its state space.
enum class Suffix : std::uint8_t {
  Add,
  And,
  Cas,
  Dec,
  Exch,
  Inc,
  Max,
  Min,
  Or,
  Xor,
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  Equ,
  Neu,
  Ltu,
  Leu,
  Gtu,
  Geu,
  Num,
  Nan,
  Ls,
  Hs,
  Lo,
  Hi,
  Wide,
  Carry,
  Left,
  Clamp,
  ShiftAmount,
  To,
  Flush,
  Saturate,
  KeepNan,
  Rz,
  Rm,
  Rp,
  Rni,
  Rzi,
  Rmi,
  Rpi,
  Down,
  Index
};

struct Operand {
  enum Kind : std::uint8_t {
    Constant,
    Register,
    NegatedRegister,
    /// Offset is from the start of the function's local memory.
    Frame,
    /// Index selects among %tid, %ntid, %ctaid and %nctaid, three each.
    Special
  } Is = Constant;
  std::uint32_t Index = 0;
  /// A constant's value, or what is added to an address.
  Word Offset = 0;
};

/// A `.param` variable. They are kept in the function's local memory.
struct Slot {
  Word Offset, Size;
};

struct Instruction {
  Opcode Op;
  Type Result, Source;
  Space In = Space::Generic;
  Word Suffixes = 0;
  Operand Guard = {Operand::Constant, 0, 1};
  /// As written, with vectors flattened. Labels are instruction numbers.
  std::vector<Operand> Operands;
  /// How many of Operands the first one written stands for.
  unsigned FirstCount = 1;
  std::vector<Slot> Arguments, Results;
  unsigned Line = 0;

  bool has(Suffix Wanted) const { return Suffixes >> unsigned(Wanted) & 1; }
};

struct Function {
  std::string Name;
  bool IsKernel = false, IsDefined = false;
  std::vector<Slot> Parameters, Results;
  std::vector<Instruction> Code;
  /// Register 0 takes the results that are thrown away.
  unsigned Registers = 1;
  Word FrameSize = 0;
};

struct Variable {
  Word Address, Size;
};

struct Module {
  /// A function's address in device code is its address here.
  std::deque<Function> Functions;
  std::map<std::string, Variable, std::less<>> Globals;
  Word SharedSize = 0;

  const Function *find(std::string_view Name) const;
  const Function *at(Word Address) const;
};

/// Puts the globals of \p Text in \p Device. Throws Fault.
void parse(std::string_view Text, Memory &Device, Module &Result);

/// Fills in what a mnemonic such as `ld.global.f32` says. Throws Fault.
void decode(std::string_view Mnemonic, Instruction &Result);

/// The result of an opcode up to Xor.
Word compute(const Instruction &I, Word A, Word B, Word C, Word D, bool &Carry);

/// What `atom` or `red` stores over \p Old.
Word computeAtomic(const Instruction &I, Word Old, Word A, Word B);

} // namespace simt

#endif
