// Carries a thread's floating-point environment to the threads that work for
// it. <fenv.h> would need libm, and takes a hundred cycles.
#ifndef OFFLOADCC_RUNTIME_CPU_FLOATINGPOINT_H
#define OFFLOADCC_RUNTIME_CPU_FLOATINGPOINT_H

#include <cstdint>
#include <xmmintrin.h>

namespace offloadcc::rt {

/// The rounding direction, the traps, and the treatment of denormals.
class FloatingPointModes {
public:
  /// The calling thread's.
  FloatingPointModes() : Sse(_mm_getcsr() & ~_MM_EXCEPT_MASK) {
    asm volatile("fnstcw %0" : "=m"(X87));
  }

  /// Gives them to the calling thread, which keeps its exception flags.
  void apply() const {
    FloatingPointModes Now;
    if (Now.Sse != Sse)
      _mm_setcsr(Sse | _MM_GET_EXCEPTION_STATE());
    // A flag that is left set would trap as soon as it is unmasked.
    if (Now.X87 != X87)
      asm volatile("fnclex; fldcw %0" : : "m"(X87));
  }

private:
  unsigned Sse;
  std::uint16_t X87;
};

/// Returns the calling thread's exception flags, and clears them.
inline unsigned takeFloatingPointFlags() {
  std::uint16_t X87;
  asm volatile("fnstsw %0" : "=m"(X87));
  unsigned Flags = (_mm_getcsr() | X87) & _MM_EXCEPT_MASK;
  if (X87 & _MM_EXCEPT_MASK)
    asm volatile("fnclex");
  if (Flags)
    _MM_SET_EXCEPTION_STATE(0);
  return Flags;
}

/// Sets \p Flags in the calling thread. That does not trap.
inline void addFloatingPointFlags(unsigned Flags) {
  if (Flags & ~_mm_getcsr())
    _mm_setcsr(_mm_getcsr() | Flags);
}

} // namespace offloadcc::rt

#endif
