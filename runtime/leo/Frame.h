// The device copies of one invocation's local variables.
#ifndef OFFLOADCC_RUNTIME_LEO_FRAME_H
#define OFFLOADCC_RUNTIME_LEO_FRAME_H

#include "core/Context.h"
#include "core/Mapping.h"

namespace offloadcc::rt {

/// A local's device copy. Its frame and the operations that use it own it.
struct LocalCopy : Mapping {
  /// Zero-filled, but for \p Overwritten, which the caller is about to set.
  LocalCopy(Context &Owner, const offloadcc_variable &Variable,
            std::size_t Align, Range Overwritten);
  LocalCopy(const LocalCopy &) = delete;
  ~LocalCopy();

  /// Makes it as new, for another invocation's variable at the same place.
  void renew(const offloadcc_variable &Variable, Range Overwritten);
  bool isOf(const Context &Target, const offloadcc_variable &Variable) const;

  Context &Owner;
};

/// Tells queued work whether it may still write to a frame's variables.
struct FrameStatus {
  std::mutex Lock;
  bool HasReturned = false;
};

/// Locals up to this size are captured at the directive, like scalars.
inline constexpr std::size_t MaxCapturedSize = 256;

} // namespace offloadcc::rt

/// Thread-safe.
struct offloadcc_frame {
  using LocalCopy = offloadcc::rt::LocalCopy;

  /// Waits for what uses the variables, and leaves the frame fit for reuse.
  void end();

  /// A small variable that is about to be overwritten whole gets a new copy if
  /// another operation is using the old one, so that regions that run at once
  /// each see the value they were given.
  std::shared_ptr<LocalCopy> copyOf(offloadcc::rt::Context &Target,
                                    const offloadcc_variable &Variable,
                                    std::size_t Align,
                                    offloadcc::rt::Range Overwritten);

  bool hasCopy(const offloadcc::rt::Context &Target,
               const offloadcc_variable &Variable);

  std::shared_ptr<offloadcc::rt::FrameStatus> status();
  /// The function will not return before \p Point.
  void waitAtReturn(std::shared_ptr<offloadcc::rt::Event> Point);

private:
  std::shared_ptr<LocalCopy> newCopy(offloadcc::rt::Context &Target,
                                     const offloadcc_variable &Variable,
                                     std::size_t Align,
                                     offloadcc::rt::Range Overwritten);

  std::mutex Lock;
  std::vector<std::shared_ptr<LocalCopy>> LocalCopies;
  /// The small copies of earlier invocations, latest last. Allocating them
  /// would be much of a short region's time.
  std::vector<std::shared_ptr<LocalCopy>> Spares;
  std::shared_ptr<offloadcc::rt::FrameStatus> Status;
  offloadcc::rt::Events Awaited;
};

#endif
