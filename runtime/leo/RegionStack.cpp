#include "leo/RegionStack.h"
#include "core/Environment.h"
#include "core/Error.h"
#include "cpu/Faults.h"
#include <cerrno>
#include <csignal>
#include <pthread.h>
#include <sys/mman.h>

namespace offloadcc::rt {
namespace {

/// Large, because a big local array steps far past the end.
constexpr std::size_t GuardSize = std::size_t{64} << 20;
constexpr std::size_t SignalStackSize = std::size_t{256} << 10;

/// The start of the thread's mapping: its guard, stack and signal stack.
[[gnu::tls_model("initial-exec")]] constinit thread_local Address Base = 0;

std::size_t stackSize() {
  static const std::size_t Size = [] {
    auto Requested = readSetting({"MIC_STACKSIZE"});
    if (!Requested)
      return std::size_t{12} << 20;
    std::size_t Bytes = Requested->bytes(1024);
    if (Bytes < 16 << 10 || Bytes > std::size_t{1} << 40)
      Requested->reject("from 16K to 1T");
    return alignUp(Bytes, 4096);
  }();
  return Size;
}

Address stackTop() { return Base + GuardSize + stackSize(); }

void unmapStack(void *Pages) {
  stack_t Signals;
  sigaltstack(nullptr, &Signals);
  if (addressOf(Signals.ss_sp) == stackTop()) {
    Signals.ss_flags = SS_DISABLE;
    sigaltstack(&Signals, nullptr);
  }
  munmap(Pages, GuardSize + stackSize() + SignalStackSize);
  Base = 0;
}

void reportIfStackOverflow(Address Fault) {
  if (Base && Range::of(Base, GuardSize).contains(Fault))
    fatal("the region overflowed its stack of {} bytes{}", stackSize(),
          note("set MIC_STACKSIZE to a larger size, such as 1G"));
}

void mapStack() {
  setFaultExplainer(reportIfStackOverflow);
  std::size_t Usable = stackSize() + SignalStackSize;
  void *Pages = mmap(nullptr, GuardSize + Usable, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  Base = addressOf(Pages);
  if (Pages == MAP_FAILED ||
      mprotect(pointerTo(Base + GuardSize), Usable, PROT_READ | PROT_WRITE))
    fatal("cannot make a stack of {} bytes (MIC_STACKSIZE): {}", stackSize(),
          std::strerror(errno));

  // Unlike a thread_local's destructor, a key's does not run when the program
  // exits, which a region may do from this very stack.
  static const pthread_key_t Owner = [] {
    pthread_key_t Key;
    pthread_key_create(&Key, unmapStack);
    return Key;
  }();
  pthread_setspecific(Owner, Pages);

  stack_t Signals;
  sigaltstack(nullptr, &Signals);
  if (Signals.ss_flags & SS_DISABLE) {
    Signals = {pointerTo(stackTop()), 0, SignalStackSize};
    sigaltstack(&Signals, nullptr);
  }
}

/// swapcontext would make two system calls. The frame pointer lets a debugger
/// walk back to the host's stack.
[[gnu::naked]] void callOnStack(const void * /*Argument*/,
                                void (* /*Function*/)(const void *),
                                Address /*Top*/) {
  asm(R"(
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rdx, %rsp
    call *%rsi
    leave
    .cfi_def_cfa %rsp, 8
    ret)");
}

} // namespace

void runOnRegionStack(const std::function<void()> &Body) {
  if (!Base)
    mapStack();
  callOnStack(
      &Body,
      [](const void *Task) {
        (*static_cast<const std::function<void()> *>(Task))();
      },
      stackTop());
}

} // namespace offloadcc::rt
