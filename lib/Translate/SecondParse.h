// Lets the device's parse run beside the host's, and still report its errors
// where it would if it ran afterwards.
#ifndef OFFLOADCC_TRANSLATE_SECONDPARSE_H
#define OFFLOADCC_TRANSLATE_SECONDPARSE_H

#include "clang/Basic/Diagnostic.h"
#include "llvm/Support/thread.h"
#include <atomic>
#include <functional>

namespace offloadcc {

/// Takes the messages of the parse that it runs, and passes on the errors.
class SecondParse : public clang::DiagnosticConsumer {
public:
  SecondParse(clang::DiagnosticConsumer &Host, std::function<bool()> Parse)
      : Host(Host), Parse(std::move(Parse)) {}
  ~SecondParse() override;

  /// Starts the parse on a thread, where it waits at its first error.
  void startEarly();
  /// Shows the parse's errors, and returns whether it passed.
  bool await();
  /// Whether the host has ended without asking for the result.
  bool isAbandoned() const { return State == Demand::Abandoned; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  enum class Demand { Pending, Wanted, Abandoned };
  /// Returns whether there was a thread to wait for.
  bool decide(Demand Final);

  clang::DiagnosticConsumer &Host;
  std::function<bool()> Parse;
  std::atomic<Demand> State = Demand::Pending;
  llvm::thread Thread;
  bool Passed = false, Showing = false;
};

/// A guess, from the text of \p PP's file and of the user's headers, that it is
/// LEO code which tests one of DeviceMacros. A wrong guess costs only time.
bool looksDeviceDependent(const clang::Preprocessor &PP);

} // namespace offloadcc

#endif
