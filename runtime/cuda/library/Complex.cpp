// Complex arithmetic that the compiler or libstdc++ leaves to a library.
#include "cuda/library/Hardware.h"

namespace offloadcc::gpu {

using Double = _Complex double;
using Float = _Complex float;

static bool isInfinite(double Real, double Imaginary) {
  return __builtin_isinf(Real) || __builtin_isinf(Imaginary);
}

/// 1 for an infinite part and 0 for another, with the part's sign.
static double direction(double Part) {
  return __builtin_copysign(__builtin_isinf(Part) ? 1 : 0, Part);
}

/// An infinite operand gives an infinite product, as C's annex G asks.
PROVIDE(__muldc3, Double, double A, double B, double C, double D) {
  double Scale = 1;
  auto Reduce = [&](double &Real, double &Imaginary) {
    if (!isInfinite(Real, Imaginary))
      return;
    Real = direction(Real);
    Imaginary = direction(Imaginary);
    Scale = __builtin_inf();
  };
  Reduce(A, B);
  Reduce(C, D);
  return {Scale * (A * C - B * D), Scale * (A * D + B * C)};
}

/// Smith's method, which does not overflow on the way.
PROVIDE(__divdc3, Double, double A, double B, double C, double D) {
  if (C == 0 && D == 0)
    return {A / C, B / C};
  if (isInfinite(C, D) && !isInfinite(A, B))
    return {0 * A, 0 * B};
  if (__builtin_fabs(C) < __builtin_fabs(D)) {
    double Ratio = C / D, Divisor = C * Ratio + D;
    return {(A * Ratio + B) / Divisor, (B * Ratio - A) / Divisor};
  }
  double Ratio = D / C, Divisor = D * Ratio + C;
  return {(B * Ratio + A) / Divisor, (B - A * Ratio) / Divisor};
}

PROVIDE(cabs, double, Double Z) {
  return __builtin_hypot(__real__ Z, __imag__ Z);
}
PROVIDE(carg, double, Double Z) {
  return __builtin_atan2(__imag__ Z, __real__ Z);
}
PROVIDE(clog, Double, Double Z) {
  return {__builtin_log(provided_cabs(Z)), provided_carg(Z)};
}

PROVIDE(cexp, Double, Double Z) {
  double Length = __builtin_exp(__real__ Z);
  return {Length * __builtin_cos(__imag__ Z),
          Length * __builtin_sin(__imag__ Z)};
}

PROVIDE(csqrt, Double, Double Z) {
  double Larger =
      __builtin_sqrt(__builtin_fabs(__real__ Z) / 2 + provided_cabs(Z) / 2);
  double Smaller = Larger == 0 ? 0 : __builtin_fabs(__imag__ Z) / (2 * Larger);
  if (__real__ Z < 0)
    return {Smaller, __builtin_copysign(Larger, __imag__ Z)};
  return {Larger, __builtin_copysign(Smaller, __imag__ Z)};
}

PROVIDE(cpow, Double, Double Base, Double Exponent) {
  if (Base == 0)
    return Exponent == 0 ? 1 : 0;
  Double Logarithm = provided_clog(Base);
  return provided_cexp(provided___muldc3(__real__ Exponent, __imag__ Exponent,
                                         __real__ Logarithm,
                                         __imag__ Logarithm));
}

PROVIDE(csin, Double, Double Z) {
  return {__builtin_sin(__real__ Z) * __builtin_cosh(__imag__ Z),
          __builtin_cos(__real__ Z) * __builtin_sinh(__imag__ Z)};
}

PROVIDE(ccos, Double, Double Z) {
  return {__builtin_cos(__real__ Z) * __builtin_cosh(__imag__ Z),
          -__builtin_sin(__real__ Z) * __builtin_sinh(__imag__ Z)};
}

PROVIDE(__mulsc3, Float, float A, float B, float C, float D) {
  return Float(provided___muldc3(A, B, C, D));
}
PROVIDE(__divsc3, Float, float A, float B, float C, float D) {
  return Float(provided___divdc3(A, B, C, D));
}
PROVIDE(cabsf, float, Float Z) { return provided_cabs(Z); }
PROVIDE(cargf, float, Float Z) { return provided_carg(Z); }
PROVIDE(clogf, Float, Float Z) { return Float(provided_clog(Z)); }
PROVIDE(cexpf, Float, Float Z) { return Float(provided_cexp(Z)); }
PROVIDE(csinf, Float, Float Z) { return Float(provided_csin(Z)); }
PROVIDE(ccosf, Float, Float Z) { return Float(provided_ccos(Z)); }
PROVIDE(cpowf, Float, Float Base, Float Exponent) {
  return Float(provided_cpow(Base, Exponent));
}
PROVIDE(csqrtf, Float, Float Z) { return Float(provided_csqrt(Z)); }

} // namespace offloadcc::gpu
