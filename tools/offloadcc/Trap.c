/* Built once for each exception that -Ktrap can name. The linker takes the
 * member whose symbol the driver asks for. */
#include <xmmintrin.h>

__attribute__((constructor(101), visibility("hidden"))) void TRAP_SYMBOL(void) {
  _mm_setcsr(_mm_getcsr() & ~(unsigned)TRAP_MASK);
}
