// Arithmetic, after the PTX manual. Approximate instructions give exact results.
#include "simt/Ptx.h"
#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

namespace simt {
namespace {

using Wide = __int128;

Wide integer(Type T, Word Value) {
  return T.Is == Type::Signed ? Wide(std::int64_t(T.extend(Value)))
                              : Wide(T.truncate(Value));
}

template <class Real> Real real(const Instruction &I, Word Bits) {
  Real Value;
  if constexpr (sizeof(Real) == 4)
    Value = std::bit_cast<float>(std::uint32_t(Bits));
  else
    Value = std::bit_cast<double>(Bits);
  bool Flushes = I.has(Suffix::Flush) && std::fpclassify(Value) == FP_SUBNORMAL;
  return Flushes ? std::copysign(Real(0), Value) : Value;
}

Word bits(float Value) { return std::bit_cast<std::uint32_t>(Value); }
Word bits(double Value) { return std::bit_cast<Word>(Value); }

/// Holds the rounding mode that an instruction asks for.
class Rounding {
public:
  explicit Rounding(const Instruction &I)
      : Mode(I.has(Suffix::Rz)   ? FE_TOWARDZERO
             : I.has(Suffix::Rm) ? FE_DOWNWARD
             : I.has(Suffix::Rp) ? FE_UPWARD
                                 : FE_TONEAREST) {
    if (Mode != FE_TONEAREST)
      std::fesetround(Mode);
  }
  ~Rounding() {
    if (Mode != FE_TONEAREST)
      std::fesetround(FE_TONEAREST);
  }

private:
  int Mode;
};

template <class Real> Word finish(const Instruction &I, Real Value) {
  if (I.has(Suffix::Saturate))
    Value = std::isnan(Value) ? 0 : std::clamp<Real>(Value, 0, 1);
  return bits(real<Real>(I, bits(Value)));
}

template <class Value> bool compare(const Instruction &I, Value A, Value B) {
  using enum Suffix;
  auto Any = [&](auto... Wanted) { return (I.has(Wanted) || ...); };
  if (A < B)
    return Any(Lt, Le, Ne, Ltu, Leu, Neu, Lo, Ls, Num);
  if (A > B)
    return Any(Gt, Ge, Ne, Gtu, Geu, Neu, Hi, Hs, Num);
  if (A == B)
    return Any(Eq, Le, Ge, Equ, Leu, Geu, Ls, Hs, Num);
  return Any(Equ, Neu, Ltu, Leu, Gtu, Geu, Nan);
}

Word setPredicate(const Instruction &I, Word A, Word B, Word C) {
  Type T = I.Source;
  bool Holds = T.Is != Type::Float ? compare(I, integer(T, A), integer(T, B))
               : T.Width == 32
                   ? compare(I, real<float>(I, A), real<float>(I, B))
                   : compare(I, real<double>(I, A), real<double>(I, B));
  return I.has(Suffix::And)   ? Holds & C
         : I.has(Suffix::Or)  ? Holds | C
         : I.has(Suffix::Xor) ? Holds ^ C
                              : Holds;
}

Word convert(const Instruction &I, Word A) {
  Type From = I.Source, To = I.Result;
  Wide Least = To.Is == Type::Signed ? -(Wide(1) << (To.Width - 1)) : 0;
  Wide Most = Least + (Wide(1) << To.Width) - 1;
  if (From.Is != Type::Float && To.Is != Type::Float)
    return To.extend(I.has(Suffix::Saturate)
                         ? std::clamp(integer(From, A), Least, Most)
                         : integer(From, A));

  // A long double holds every source exactly.
  long double Value = From.Is != Type::Float ? (long double)integer(From, A)
                      : From.Width == 32     ? real<float>(I, A)
                                             : real<double>(I, A);
  Value = I.has(Suffix::Rni)   ? std::nearbyint(Value)
          : I.has(Suffix::Rzi) ? std::trunc(Value)
          : I.has(Suffix::Rmi) ? std::floor(Value)
          : I.has(Suffix::Rpi) ? std::ceil(Value)
                               : Value;
  if (To.Is != Type::Float)
    return std::isnan(Value)
               ? 0
               : Wide(std::clamp<long double>(Value, Least, Most));
  Rounding Mode(I);
  return To.Width == 32 ? finish<float>(I, Value) : finish<double>(I, Value);
}

template <class Real>
Real computeReal(const Instruction &I, Real A, Real B, Real C) {
  switch (I.Op) {
  case Opcode::Abs:
    return std::fabs(A);
  case Opcode::Add:
    return A + B;
  case Opcode::CopySign:
    return std::copysign(B, A);
  case Opcode::Cos:
    return std::cos(A);
  case Opcode::Div:
    return A / B;
  case Opcode::Ex2:
    return std::exp2(A);
  case Opcode::Fma:
  case Opcode::Mad:
    return std::fma(A, B, C);
  case Opcode::Lg2:
    return std::log2(A);
  case Opcode::Max:
  case Opcode::Min:
    if (I.has(Suffix::KeepNan) && std::isunordered(A, B))
      return A + B;
    return I.Op == Opcode::Max ? std::fmax(A, B) : std::fmin(A, B);
  case Opcode::Mul:
    return A * B;
  case Opcode::Neg:
    return -A;
  case Opcode::Rcp:
    return 1 / A;
  case Opcode::Rsqrt:
    return 1 / std::sqrt(A);
  case Opcode::Sin:
    return std::sin(A);
  case Opcode::Sqrt:
    return std::sqrt(A);
  case Opcode::Sub:
    return A - B;
  case Opcode::Tanh:
    return std::tanh(A);
  default:
    throw Fault("an integer instruction has a floating type");
  }
}

template <class Real>
Word computeRounded(const Instruction &I, Word A, Word B, Word C) {
  Rounding Mode(I);
  return finish(
      I, computeReal(I, real<Real>(I, A), real<Real>(I, B), real<Real>(I, C)));
}

Word product(const Instruction &I, Word A, Word B) {
  __uint128_t Whole = __uint128_t(integer(I.Source, A)) * integer(I.Source, B);
  return I.has(Suffix::Hi) ? Whole >> I.Source.Width : Whole;
}

Word addWithCarry(const Instruction &I, Wide Sum, bool &Carry) {
  if (I.has(Suffix::Carry))
    Carry = Sum >> I.Result.Width;
  return Sum;
}

Word extractField(Type T, Word Value, unsigned Position, unsigned Length) {
  if (Length == 0)
    return 0;
  Wide Shifted = integer(T, Value) >> std::min(Position, 127u);
  return Type{T.Is, std::uint8_t(std::min(Length, 64u))}.extend(Shifted);
}

Word permute(Word Bytes, Word Selector) {
  Word Result = 0;
  for (unsigned Place = 0; Place < 4; ++Place, Selector >>= 4) {
    std::uint8_t Byte = Bytes >> 8 * (Selector & 7);
    if (Selector & 8)
      Byte = Byte & 0x80 ? 0xff : 0;
    Result |= Word(Byte) << 8 * Place;
  }
  return Result;
}

Word computeInteger(const Instruction &I, Word A, Word B, Word C, Word D,
                    bool &Carry) {
  Type T = I.Source;
  Wide X = integer(T, A), Y = integer(T, B);
  Wide Unsigned = T.truncate(A);
  unsigned Shift = std::min<std::uint32_t>(B, T.Width);
  switch (I.Op) {
  case Opcode::Abs:
    return X < 0 ? -X : X;
  case Opcode::Add:
  case Opcode::AddCarry:
    return addWithCarry(
        I, Unsigned + T.truncate(B) + (I.Op == Opcode::AddCarry && Carry),
        Carry);
  case Opcode::Sub:
  case Opcode::SubCarry:
    return addWithCarry(
        I, Unsigned - T.truncate(B) - (I.Op == Opcode::SubCarry && Carry),
        Carry);
  case Opcode::Mad:
  case Opcode::MadCarry:
    if (I.has(Suffix::Wide))
      return product(I, A, B) + C;
    return addWithCarry(I,
                        Wide(T.truncate(product(I, A, B))) + T.truncate(C) +
                            (I.Op == Opcode::MadCarry && Carry),
                        Carry);
  case Opcode::Mul:
    return product(I, A, B);
  // A GPU does not trap on these.
  case Opcode::Div:
    return Y ? X / Y : -1;
  case Opcode::Rem:
    return Y ? X % Y : -1;
  case Opcode::Max:
    return std::max(X, Y);
  case Opcode::Min:
    return std::min(X, Y);
  case Opcode::Neg:
    return -X;
  case Opcode::And:
    return A & B;
  case Opcode::Or:
    return A | B;
  case Opcode::Xor:
    return A ^ B;
  case Opcode::Not:
    return ~A;
  case Opcode::Shl:
    return Unsigned << Shift;
  case Opcode::Shr:
    return X >> Shift;
  case Opcode::Shf: {
    Word Pair = B << 32 | T.truncate(A);
    unsigned By =
        I.has(Suffix::Clamp) ? std::min<std::uint32_t>(C, 32) : C & 31;
    return I.has(Suffix::Left) ? Pair << By >> 32 : Pair >> By;
  }
  case Opcode::Bfe:
    return extractField(T, A, B & 255, C & 255);
  case Opcode::Bfi: {
    unsigned Position = std::min<Word>(C & 255, 64);
    Word Mask = ((__uint128_t(1) << std::min<Word>(D & 255, 64)) - 1)
                << Position;
    return (B & ~Mask) | (__uint128_t(A) << Position & Mask);
  }
  case Opcode::Bfind: {
    int Top = int(std::bit_width(Word(X < 0 ? ~X : X))) - 1;
    return Top >= 0 && I.has(Suffix::ShiftAmount) ? T.Width - 1 - Top : Top;
  }
  case Opcode::Brev: {
    Word Reversed = 0;
    for (unsigned Bit = 0; Bit < T.Width; ++Bit)
      Reversed = Reversed << 1 | (A >> Bit & 1);
    return Reversed;
  }
  case Opcode::Clz:
    return T.Width - std::bit_width(T.truncate(A));
  case Opcode::Popc:
    return std::popcount(T.truncate(A));
  case Opcode::Prmt:
    return permute(B << 32 | T.truncate(A), C);
  default:
    throw Fault("a floating instruction has an integer type");
  }
}

} // namespace

Word compute(const Instruction &I, Word A, Word B, Word C, Word D,
             bool &Carry) {
  Word Window = I.In == Space::Shared  ? SharedWindow
                : I.In == Space::Local ? LocalWindow
                                       : 0;
  switch (I.Op) {
  case Opcode::Cvta:
    return I.has(Suffix::To) ? A - Window : A + Window;
  case Opcode::IsSpace:
    return Window ? A - Window < WindowSize : A < SharedWindow;
  case Opcode::Cvt:
    return convert(I, A);
  case Opcode::Selp:
    return C & 1 ? A : B;
  case Opcode::Setp:
    return setPredicate(I, A, B, C);
  default:
    if (I.Source.Is != Type::Float)
      return computeInteger(I, A, B, C, D, Carry);
    return I.Source.Width == 32 ? computeRounded<float>(I, A, B, C)
                                : computeRounded<double>(I, A, B, C);
  }
}

Word computeAtomic(const Instruction &I, Word Old, Word A, Word B) {
  Type T = I.Source;
  Wide X = integer(T, Old), Y = integer(T, A);
  if (T.Is == Type::Float)
    return T.Width == 32 ? bits(real<float>(I, Old) + real<float>(I, A))
                         : bits(real<double>(I, Old) + real<double>(I, A));
  if (I.has(Suffix::Cas))
    return X == Y ? B : Old;
  if (I.has(Suffix::Inc))
    return X >= Y ? 0 : X + 1;
  if (I.has(Suffix::Dec))
    return X == 0 || X > Y ? Y : X - 1;
  return I.has(Suffix::Add)   ? X + Y
         : I.has(Suffix::And) ? X & Y
         : I.has(Suffix::Or)  ? X | Y
         : I.has(Suffix::Xor) ? X ^ Y
         : I.has(Suffix::Max) ? std::max(X, Y)
         : I.has(Suffix::Min) ? std::min(X, Y)
                              : Y;
}

} // namespace simt
