#include "core/Process.h"
#include "core/Error.h"
#include <pthread.h>
#include <utility>

namespace offloadcc::rt {

static std::atomic<const char *> WhyForkBreaks = nullptr;

void breakOnFork(const char *Why) { WhyForkBreaks = Why; }

void RuntimeScope::registerThread() {
  static const pthread_key_t Owner = [] {
    pthread_key_t Key;
    pthread_key_create(
        &Key, [](void *) { std::exchange(Own, nullptr)->IsTaken = false; });
    return Key;
  }();
  Own = Newest;
  while (Own && Own->IsTaken.exchange(true))
    Own = Own->Older;
  if (!Own) {
    Own = new Record;
    while (!Newest.compare_exchange_weak(Own->Older, Own))
      ;
  }
  pthread_setspecific(Owner, Own);
}

bool RuntimeScope::isOnOtherThreads() {
  for (const Record *Each = Newest; Each; Each = Each->Older)
    if (Each != Own && Each->Depth)
      return true;
  return false;
}

[[gnu::constructor]] static void watchForForks() {
  pthread_atfork(nullptr, nullptr, [] {
    if (RuntimeScope::isOnOtherThreads())
      WhyBrokenByFork = "another thread was in a directive";
    if (const char *Why = WhyForkBreaks)
      WhyBrokenByFork = Why;
  });
}

void reportBrokenByFork() {
  fatal("this process cannot use a device, since it was forked while {}{}",
        WhyBrokenByFork.load(),
        note("fork before the first directive, or call exec in the child"));
}

sigset_t blockAsynchronousSignals() {
  sigset_t Before, Blocked;
  pthread_sigmask(SIG_SETMASK, nullptr, &Before);
  sigfillset(&Blocked);
  for (int Fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT})
    sigdelset(&Blocked, Fault);
  // These go to the thread that wrote, or that used the processor's time.
  for (int Own : {SIGPIPE, SIGXFSZ, SIGPROF})
    if (!sigismember(&Before, Own))
      sigdelset(&Blocked, Own);
  pthread_sigmask(SIG_SETMASK, &Blocked, nullptr);
  return Before;
}

} // namespace offloadcc::rt
