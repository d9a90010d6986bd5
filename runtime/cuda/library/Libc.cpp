// The rest of the C and C++ libraries that a GPU can do.
#include "cuda/library/Hardware.h"
#include <cstdlib>
#include <ctime>
#include <sys/time.h>

namespace offloadcc::gpu {

PROVIDE(__assert_fail, void, const char *Text, const char *File, unsigned Line,
        const char *Function) {
  assertFail(Text, File, Line, Function, 1);
  __builtin_trap();
}

PROVIDE(abort, void) { stop("abort() was called"); }
PROVIDE(exit, void, int) { stop("exit() was called"); }
PROVIDE(_ZSt9terminatev, void) { stop("std::terminate() was called"); }
PROVIDE(__cxa_pure_virtual, void) {
  stop("a pure virtual function was called");
}
/// Stands for each of libstdc++'s std::__throw_* functions.
PROVIDE(library_throw, void) { stop("the C++ library threw an exception"); }

// Nothing on a GPU is destroyed at exit.
PROVIDE(__cxa_atexit, int, void *, void *, void *) { return 0; }

// A guard's first byte says that its variable is ready; the second word is
// ours.
PROVIDE(__cxa_guard_acquire, int, unsigned *Guard) {
  lock(Guard + 1);
  if (!peek(Guard))
    return 1;
  unlock(Guard + 1);
  return 0;
}

PROVIDE(__cxa_guard_release, void, unsigned *Guard) {
  fence();
  post(Guard, 1);
  unlock(Guard + 1);
}

PROVIDE(gettimeofday, int, timeval *Now, void *) {
  std::uint64_t Microseconds = nanoseconds() / 1000;
  Now->tv_sec = Microseconds / 1000000;
  Now->tv_usec = Microseconds % 1000000;
  return 0;
}

// Every clock is the GPU's one timer.
PROVIDE(clock_gettime, int, clockid_t, timespec *Now) {
  std::uint64_t Nanoseconds = nanoseconds();
  Now->tv_sec = Nanoseconds / 1000000000;
  Now->tv_nsec = Nanoseconds % 1000000000;
  return 0;
}

PROVIDE(time, time_t, time_t *Copy) {
  time_t Now = nanoseconds() / 1000000000;
  return Copy ? *Copy = Now : Now;
}

PROVIDE(div, std::div_t, int A, int B) { return {A / B, A % B}; }
PROVIDE(ldiv, std::ldiv_t, long A, long B) { return {A / B, A % B}; }
PROVIDE(abs, int, int Value) { return Value < 0 ? -Value : Value; }
PROVIDE(labs, long, long Value) { return Value < 0 ? -Value : Value; }
PROVIDE(llabs, long, long Value) { return provided_labs(Value); }

using Byte = unsigned char;

PROVIDE(memcpy, void *, void *To, const void *From, std::size_t Size) {
  return __builtin_memcpy(To, From, Size);
}
PROVIDE(memmove, void *, void *To, const void *From, std::size_t Size) {
  return __builtin_memmove(To, From, Size);
}
PROVIDE(memset, void *, void *To, int Value, std::size_t Size) {
  return __builtin_memset(To, Value, Size);
}

PROVIDE(memcmp, int, const Byte *A, const Byte *B, std::size_t Size) {
  for (; Size; --Size, ++A, ++B)
    if (*A != *B)
      return *A - *B;
  return 0;
}

PROVIDE(strlen, std::size_t, const Byte *Text) {
  std::size_t Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

PROVIDE(memchr, const void *, const Byte *At, int Wanted, std::size_t Size) {
  for (; Size; --Size, ++At)
    if (*At == static_cast<Byte>(Wanted))
      return At;
  return nullptr;
}

PROVIDE(strchr, const void *, const Byte *Text, int Wanted) {
  return provided_memchr(Text, Wanted, provided_strlen(Text) + 1);
}

PROVIDE(strncmp, int, const Byte *A, const Byte *B, std::size_t Most) {
  for (; Most; --Most, ++A, ++B)
    if (*A != *B || !*A)
      return *A - *B;
  return 0;
}

PROVIDE(strcmp, int, const Byte *A, const Byte *B) {
  return provided_strncmp(A, B, SIZE_MAX);
}

PROVIDE(strcpy, void *, Byte *To, const Byte *From) {
  return __builtin_memcpy(To, From, provided_strlen(From) + 1);
}

PROVIDE(strcat, void *, Byte *To, const Byte *From) {
  provided_strcpy(To + provided_strlen(To), From);
  return To;
}

PROVIDE(strncpy, void *, Byte *To, const Byte *From, std::size_t Size) {
  for (std::size_t I = 0; I < Size; ++I)
    To[I] = *From ? *From++ : 0;
  return To;
}

} // namespace offloadcc::gpu
