// Carries out one offload or offload_transfer on a device.
#ifndef OFFLOADCC_RUNTIME_LEO_OPERATION_H
#define OFFLOADCC_RUNTIME_LEO_OPERATION_H

#include "core/Tiling.h"
#include "leo/LeoDevice.h"
#include "leo/Moves.h"
#include "leo/Report.h"

namespace offloadcc::rt {

/// The tables change as it is issued; the queue does the rest in order.
class Operation {
public:
  /// \p Region is null for a transfer.
  Operation(LeoDevice &Target, const Queue &On,
            const offloadcc_leo_directive &Directive,
            const offloadcc_launch *Region);

  /// If memory runs out it changes nothing, and returns what did not fit.
  const Move *run();

  std::size_t bytesSent() const { return Sent; }
  std::size_t bytesReceived() const { return Received; }
  /// The end of an asynchronous operation that has been run.
  const std::shared_ptr<Event> &end() const { return End; }

private:
  std::unique_ptr<Tiling> planTiles() const;
  const Move *locate();
  void locateVariables();
  const Move *variableHolding(const Move &Each) const;
  bool allocate(Move &Each);
  bool allocateOnDevice(Move &Each);
  void findBuffer(Move &Each);
  void adoptPreallocated(Move &Each);
  Mapping &storageOf(const offloadcc_variable &Variable, std::size_t Align = 0,
                     Range Overwritten = {});
  Mapping *holderOf(const Move &Each, Range Overwritten = {});

  void send();
  void sendData(const Move &Each);
  void setPointers();
  void followIfPresent(const Move &Each);
  void followMember(const Move &Each);
  void followUnsetLocal(const Move &Each);
  Address argumentFor(const offloadcc_capture &Capture);
  void launch(KernelCall &Call);
  void collectMember(const Move &Each);
  void receive();
  bool isWrittenByAlias(const Move &Each) const;
  void receiveData(const Move &Each);
  void receiveLocalLater(const Move &Each);

  LeoDevice &Target;
  const Queue &On;
  const offloadcc_leo_directive &Directive;
  const offloadcc_launch *Region;
  std::unique_ptr<Tiling> Tiles;
  Moves Data;
  SmallVector<std::shared_ptr<LocalCopy>, 16> LocalCopies;
  std::shared_ptr<OffloadReport> Report;
  std::shared_ptr<Event> End;
  std::size_t Sent = 0, Received = 0;
  bool CopiesFrameLater = false;
};

} // namespace offloadcc::rt

#endif
