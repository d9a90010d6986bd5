// Support for fork, signals and the thread sanitizer in the user's process.
#ifndef OFFLOADCC_RUNTIME_CORE_PROCESS_H
#define OFFLOADCC_RUNTIME_CORE_PROCESS_H

#include <atomic>
#include <csignal>
#include <sys/syscall.h>
#include <unistd.h>

// Null in a program without -fsanitize=thread.
extern "C" [[gnu::weak]] void __tsan_acquire(void *);
extern "C" [[gnu::weak]] void __tsan_release(void *);

namespace offloadcc::rt {

/// gettid(), which the C library of many clusters lacks.
inline pid_t threadId() { return syscall(SYS_gettid); }

/// The sanitizer sees the runtime's locks, but not its atomics. What a thread
/// does before tsanRelease(Key) precedes what follows a later tsanAcquire(Key).
inline void tsanRelease(const void *Key) {
  if (__tsan_release)
    __tsan_release(const_cast<void *>(Key));
}
inline void tsanAcquire(const void *Key) {
  if (__tsan_acquire)
    __tsan_acquire(const_cast<void *>(Key));
}

/// A child of fork has only the thread that forked. If another was at work in
/// the runtime, its locks stay locked and its results never come. Such a child
/// is broken: a directive is an error there, and its exit touches no device.
/// This completes "the process was forked while ...", or is null.
inline std::atomic<const char *> WhyBrokenByFork = nullptr;

inline bool isBrokenByFork() {
  return WhyBrokenByFork.load(std::memory_order_relaxed);
}

[[noreturn]] void reportBrokenByFork();

/// Marks every later child of fork as broken, for the reason \p Why.
void breakOnFork(const char *Why);

/// Marks the calling thread as one that may hold the runtime's locks. Scopes
/// nest.
class RuntimeScope {
public:
  RuntimeScope() {
    if (!Own)
      registerThread();
    Own->Depth.store(depth() + 1, std::memory_order_relaxed);
    tsanAcquire(&Newest);
  }
  RuntimeScope(const RuntimeScope &) = delete;
  ~RuntimeScope() {
    tsanRelease(&Newest);
    Own->Depth.store(depth() - 1, std::memory_order_release);
  }

  static bool isOnOtherThreads();

private:
  /// One for each thread, so that a scope needs no locked instruction. A thread
  /// that ends leaves its record to a later one.
  struct alignas(64) Record {
    std::atomic<int> Depth = 0;
    std::atomic<bool> IsTaken = true;
    Record *Older = nullptr;
  };

  static int depth() { return Own->Depth.load(std::memory_order_relaxed); }
  static void registerThread();

  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local Record *Own =
      nullptr;
  static inline std::atomic<Record *> Newest = nullptr;
};

/// Leaves the process's signals to the program's own threads. Faults still
/// reach the calling thread. Returns the mask that it had.
sigset_t blockAsynchronousSignals();

/// Threads that are started in its scope take no asynchronous signal.
class SignalsBlocked {
public:
  SignalsBlocked() : Saved(blockAsynchronousSignals()) {}
  SignalsBlocked(const SignalsBlocked &) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &Saved, nullptr); }

private:
  sigset_t Saved;
};

} // namespace offloadcc::rt

#endif
