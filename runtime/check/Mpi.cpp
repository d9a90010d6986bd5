#include "check/Mpi.h"
#include "check/Diagnose.h"
#include "check/Finding.h"
#include "check/Hooks.h"
#include "check/MissingWaits.h"
#include "check/MpiBuffers.h"
#include "check/Tracker.h"
#include "check/Waste.h"
#include "core/ThreadState.h"

namespace offloadcc::rt::check {
namespace {

/// The sends and receives of one call, until they are complete.
struct MpiTransfer {
  const offloadcc_access_site *Site;
  MpiBuffers Buffers;
  /// What Buffers.Writes held at the call, in order.
  std::vector<char> Before{};
  std::shared_ptr<QueuedOperation> Operation{};
};

struct Requests {
  std::mutex Lock;
  /// By handle. Sends that finish at once may all get the same one.
  std::multimap<std::size_t, MpiTransfer> Open;
  std::size_t HandleSize = sizeof(int);
};

Requests &requests() {
  static auto &All = *new Requests;
  return All;
}

/// What must be done after the call.
struct CallInProgress {
  std::optional<MpiTransfer> Transfer;
  /// The handles that the call may complete, and where they are stored.
  std::vector<std::pair<std::size_t, Address>> Handles;
  /// It asks without freeing the request, so its handle stays.
  bool KeepsHandles = false;
};

std::size_t loadHandle(Address At, std::size_t Size) {
  std::size_t Handle = 0;
  std::memcpy(&Handle, pointerTo(At), Size);
  return Handle;
}

void checkRead(Range Bytes, const offloadcc_access_site &Call) {
  if (IsCountingWaste)
    countAccess(Bytes, /*Writes=*/false);
  offloadcc_access_site Site{Call.file, "", Call.line, 0};
  if (shadow::unionOf(Bytes) & (SuspectBit | DownloadingBit))
    diagnoseAccess(shadow::get(Bytes.Begin) & DeviceBit ? Side::Device
                                                        : Side::Host,
                   Bytes, Site, Call.name);
}

MpiTransfer startTransfer(const offloadcc_access_site &Site,
                          MpiBuffers Buffers) {
  MpiTransfer New{&Site, std::move(Buffers)};
  New.Operation = std::make_shared<QueuedOperation>(QueuedOperation::Mpi,
                                                    placeOf(&Site), Site.name);
  New.Operation->IsOpenRequest = New.Buffers.Request != 0;
  OpenRequestCount += New.Operation->IsOpenRequest;
  AccessLog Log;
  for (Range Bytes : New.Buffers.Reads) {
    checkRead(Bytes, Site);
    Log.read(Bytes, nullptr);
  }
  for (Range Bytes : New.Buffers.Writes) {
    const auto *First = static_cast<const char *>(pointerTo(Bytes.Begin));
    New.Before.insert(New.Before.end(), First, First + Bytes.size());
    Log.pendingStore(Bytes);
  }
  checkOrder(New.Operation, hostClock(), Log);
  return New;
}

void closeRequest(const MpiTransfer &Old) {
  OpenRequestCount -= Old.Operation->IsOpenRequest.exchange(false);
}

/// A message may be shorter than its buffer. In each run, the bytes up to the
/// last that has changed were surely written, and the rest may have been.
void finishTransfer(const MpiTransfer &Done) {
  closeRequest(Done);
  const char *Old = Done.Before.data();
  Tracker &Tracked = tracker();
  std::shared_lock Guard(Tracked.Lock);
  for (Range Bytes : Done.Buffers.Writes) {
    const auto *Now = static_cast<const char *>(pointerTo(Bytes.Begin));
    Range Written = Bytes;
    while (!Written.empty() &&
           Now[Written.size() - 1] == Old[Written.size() - 1])
      --Written.End;
    Old += Bytes.size();
    if (IsCountingWaste)
      countAccess(Written, /*Writes=*/true);
    if (Written != Bytes)
      Tracked.passedToLibrary(Written.End, Bytes.End);
    if (shadow::get(Bytes.Begin) & DeviceBit)
      Tracked.deviceWrote(Written, Done.Site);
    else
      Tracked.hostWrote(Written, Done.Site);
  }
}

/// Adds the requests that a function such as MPI_Waitall is given. False if
/// \p Call is no such function.
bool findHandles(const MpiCall &Call, CallInProgress &Result) {
  auto IsOneOf = [&](std::initializer_list<std::string_view> Names) {
    return std::ranges::find(Names, Call.Function) != Names.end();
  };
  bool TakesOne = IsOneOf({"MPI_Wait", "MPI_Test", "MPI_Request_free"});
  bool TakesArray = IsOneOf({"MPI_Waitall", "MPI_Waitany", "MPI_Waitsome",
                             "MPI_Testall", "MPI_Testany", "MPI_Testsome"});
  Result.KeepsHandles = Call.Function == "MPI_Request_get_status";
  if (!(TakesOne || TakesArray || Result.KeepsHandles) ||
      Call.Arguments.size() <= TakesArray)
    return false;
  std::scoped_lock Guard(requests().Lock);
  if (requests().Open.empty())
    return true;
  std::size_t Size = requests().HandleSize;
  if (Result.KeepsHandles) {
    Result.Handles.emplace_back(
        loadHandle(addressOf(Call.Arguments.data()), Size), 0);
    return true;
  }
  int Count = TakesArray ? static_cast<int>(Call.Arguments[0]) : 1;
  for (int I = 0; I < Count; ++I) {
    Address Slot = Call.Arguments[TakesArray] + I * Size;
    Result.Handles.emplace_back(loadHandle(Slot, Size), Slot);
  }
  return true;
}

void addRequest(MpiTransfer New) {
  Requests &All = requests();
  std::scoped_lock Guard(All.Lock);
  All.HandleSize = New.Buffers.HandleSize;
  std::size_t Handle = loadHandle(New.Buffers.Request, All.HandleSize);
  // A receive whose handle is in use again was completed out of our sight.
  for (auto [Old, End] = All.Open.equal_range(Handle); Old != End;) {
    if (Old->second.Buffers.Writes.empty()) {
      ++Old;
      continue;
    }
    closeRequest(Old->second);
    Old = All.Open.erase(Old);
  }
  All.Open.emplace(Handle, std::move(New));
}

} // namespace

void forgetRequestsAt(Address At) {
  constexpr std::size_t MaxArraySize = 4096;
  std::scoped_lock Guard(requests().Lock);
  std::erase_if(requests().Open, [&](const auto &Each) {
    const MpiTransfer &Old = Each.second;
    if (!Range::of(At, MaxArraySize).contains(Old.Buffers.Request))
      return false;
    closeRequest(Old);
    std::shared_lock Reading(tracker().Lock);
    for (Range Bytes : Old.Buffers.Writes)
      tracker().passedToLibrary(Bytes.Begin, Bytes.End);
    return true;
  });
}

extern "C" void *offloadcc_check_before_mpi(const offloadcc_access_site *Site,
                                            const size_t *Arguments,
                                            size_t Count, size_t Pointers) {
  if (HasStopped || ThisThread.Device >= 0)
    return nullptr;
  MpiCall Call{Site->name, {Arguments, Count}, Pointers};
  auto Result = std::make_unique<CallInProgress>();
  if (findHandles(Call, *Result))
    return Result.release();
  if (std::optional<MpiBuffers> Buffers = findBuffers(Call)) {
    if (Buffers->Reads.empty() && Buffers->Writes.empty())
      return nullptr;
    Result->Transfer = startTransfer(*Site, std::move(*Buffers));
    return Result.release();
  }
  // As for any library, but a function such as MPI_Send_init only notes the
  // address, and needs no wait.
  for (std::size_t I = 0; I < Count; ++I) {
    if (!(Pointers >> I & 1))
      continue;
    if (IsCountingWaste)
      countLibraryUse(Arguments[I]);
    std::shared_lock Guard(tracker().Lock);
    tracker().passedToLibrary(Arguments[I]);
  }
  return nullptr;
}

extern "C" void offloadcc_check_after_mpi(void *State) {
  std::unique_ptr<CallInProgress> Call(static_cast<CallInProgress *>(State));
  if (!Call)
    return;
  if (Call->Transfer && Call->Transfer->Buffers.Request)
    addRequest(std::move(*Call->Transfer));
  else if (Call->Transfer)
    finishTransfer(*Call->Transfer);

  // A request that is complete gets the handle MPI_REQUEST_NULL.
  Requests &All = requests();
  std::scoped_lock Guard(All.Lock);
  for (auto [Handle, Slot] : Call->Handles)
    if (Call->KeepsHandles || loadHandle(Slot, All.HandleSize) != Handle)
      while (auto Done = All.Open.extract(Handle))
        finishTransfer(Done.mapped());
}

} // namespace offloadcc::rt::check
