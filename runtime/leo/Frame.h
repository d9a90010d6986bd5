// The device copies of one invocation's local variables.
#ifndef OFFLOADCC_RUNTIME_LEO_FRAME_H
#define OFFLOADCC_RUNTIME_LEO_FRAME_H

#include "core/Context.h"
#include "core/Mapping.h"
#include "core/SmallVector.h"

namespace offloadcc::rt {

/// A local's device copy. Its frame and the operations that use it own it.
struct Shadow : Mapping {
  /// Zero-filled, but for \p Overwritten, which the caller is about to set.
  Shadow(Context &Owner, const offloadcc_variable &Variable, std::size_t Align,
         Range Overwritten);
  Shadow(const Shadow &) = delete;
  ~Shadow();

  bool isOf(const Context &Target, const offloadcc_variable &Variable) const;

  Context &Owner;
};

/// Tells queued work whether it may still write to a frame's variables.
struct FrameLife {
  std::mutex Lock;
  bool IsOver = false;
};

/// Locals up to this size are captured at the directive, like scalars.
inline constexpr std::size_t MaxCapturedSize = 256;

} // namespace offloadcc::rt

/// Thread-safe.
struct offloadcc_frame {
  using Shadow = offloadcc::rt::Shadow;

  ~offloadcc_frame();

  /// A small variable that is about to be overwritten whole gets a new copy if
  /// another operation is using the old one, so that regions that run at once
  /// each see the value they were given.
  std::shared_ptr<Shadow> shadowOf(offloadcc::rt::Context &Target,
                                   const offloadcc_variable &Variable,
                                   std::size_t Align,
                                   offloadcc::rt::Range Overwritten);

  bool hasShadow(const offloadcc::rt::Context &Target,
                 const offloadcc_variable &Variable);

  std::shared_ptr<offloadcc::rt::FrameLife> life();
  /// The function will not return before \p Point.
  void outlive(std::shared_ptr<offloadcc::rt::Event> Point);

private:
  std::mutex Lock;
  offloadcc::rt::SmallVector<std::shared_ptr<Shadow>, 16> Shadows;
  std::shared_ptr<offloadcc::rt::FrameLife> Life;
  offloadcc::rt::Events Awaited;
};

#endif
