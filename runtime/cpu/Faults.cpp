#include "cpu/Faults.h"
#include "core/Error.h"
#include "core/Poison.h"
#include <csignal>
#include <unistd.h>

namespace offloadcc::rt {

static struct sigaction PreviousActions[NSIG];
static std::atomic<void (*)(Address)> FaultExplainer = nullptr;

static void passOn(int Signal, siginfo_t *Info, void *Registers) {
  const struct sigaction &Previous = PreviousActions[Signal];
  if (Previous.sa_handler == SIG_DFL || Previous.sa_handler == SIG_IGN) {
    sigaction(Signal, &Previous, nullptr);
    raise(Signal);
  } else if (Previous.sa_flags & SA_SIGINFO) {
    Previous.sa_sigaction(Signal, Info, Registers);
  } else {
    Previous.sa_handler(Signal);
  }
}

/// A sanitizer's check faults first, at an address that the processor does not
/// report. The pointer, or its eighth, is still in a register.
static void reportPoisonInRegisters(const ucontext_t &Saved) {
  constexpr Address SmallestNegativeInteger = -(Address{1} << 16);
  for (int Shift : {3, 0})
    for (Address Value : std::span(Saved.uc_mcontext.gregs, REG_RIP))
      if (Value << Shift < SmallestNegativeInteger)
        reportIfPoisoned(Value << Shift);
}

/// With their names, since the C library of RHEL 8 has no `sigabbrev_np`.
constexpr std::pair<int, const char *> FaultSignals[] = {{SIGSEGV, "SEGV"},
                                                         {SIGBUS, "BUS"},
                                                         {SIGFPE, "FPE"},
                                                         {SIGILL, "ILL"},
                                                         {SIGABRT, "ABRT"}};

static const char *nameOfFault(int Signal) {
  for (auto [Number, Name] : FaultSignals)
    if (Number == Signal)
      return Name;
  return "";
}

static void onFault(int Signal, siginfo_t *Info, void *Registers) {
  if (Signal == SIGSEGV && Info->si_code > 0) {
    reportIfPoisoned(addressOf(Info->si_addr));
    if (auto *Explain = FaultExplainer.load())
      Explain(addressOf(Info->si_addr));
    if (Info->si_code == SI_KERNEL && ThisThread.Kernel)
      reportPoisonInRegisters(*static_cast<ucontext_t *>(Registers));
  }
  if (ThisThread.Device >= 0 && ThisThread.Kernel) {
    // The heap may be what is broken, so this allocates nothing.
    const offloadcc_site &Site = *ThisThread.Kernel->Request->Site;
    std::array<char, 1024> Text;
    auto End = fmt::format_to_n(
        Text.data(), Text.size(),
        "{}:{}: offload error: the region on device {} was terminated by "
        "signal {} (SIG{})\n",
        Site.file, Site.line, ThisThread.Device, Signal, nameOfFault(Signal));
    if (ftrylockfile(stdout) == 0) {
      fflush_unlocked(stdout);
      funlockfile(stdout);
    }
    [[maybe_unused]] ssize_t Written =
        write(STDERR_FILENO, Text.data(), End.out - Text.data());
  }
  passOn(Signal, Info, Registers);
}

void setFaultExplainer(void (*Explain)(Address)) { FaultExplainer = Explain; }

void catchKernelFaults() {
  struct sigaction Action = {};
  Action.sa_sigaction = onFault;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (auto [Signal, Name] : FaultSignals)
    sigaction(Signal, &Action, &PreviousActions[Signal]);
}

} // namespace offloadcc::rt
