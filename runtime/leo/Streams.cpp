#include "leo/Streams.h"
#include "core/Error.h"
#include "intel/offload.h"
#include "leo/OpenMp.h"

namespace offloadcc::rt {
namespace {

struct StreamTable {
  std::mutex Lock;
  std::map<offloadcc_index, LeoStream> ByHandle;
  offloadcc_index LastHandle = 0;
};

StreamTable &streams() {
  static auto &All = *new StreamTable;
  return All;
}

} // namespace

LeoStream findStream(offloadcc_index Handle, int Device) {
  std::scoped_lock Guard(streams().Lock);
  auto Found = streams().ByHandle.find(Handle);
  if (Found == streams().ByHandle.end())
    fatal("{} is not a live stream from _Offload_stream_create", Handle);
  const LeoDevice *Owner = Found->second.Target;
  if (Device != -1 && LeoDevice::numbered(Device) != Owner)
    fatal("stream {} belongs to device {}, not to device {}", Handle,
          Owner->number(), Device);
  return Found->second;
}

Events pendingStreamWork(offloadcc_index Handle, int Device) {
  if (LeoDevice::all().empty())
    return {};
  Events Ends;
  auto Add = [&](const LeoStream &Each) {
    if (!Each.On->Work.isIdle())
      Ends.push_back(Each.On->Work.record());
  };
  if (Handle) {
    Add(findStream(Handle, Device));
    return Ends;
  }
  std::scoped_lock Guard(streams().Lock);
  for (const auto &[Number, Each] : streams().ByHandle)
    if (Device == -1 || Each.Target == LeoDevice::numbered(Device))
      Add(Each);
  return Ends;
}

} // namespace offloadcc::rt

using namespace offloadcc::rt;

_Offload_stream _Offload_stream_create(int Device, int Processors) {
  OFFLOADCC_ROUTINE;
  LeoDevice *Target = LeoDevice::numbered(Device);
  if (!Target)
    return 0;
  const Queue &On = Target->takeStreamQueue();
  if (Target->context().device().info().RunsHostCode) {
    On.Work.call([=] { setThreadTeamSize(std::max(Processors, 0)); });
    On.Work.synchronize();
  }
  std::scoped_lock Guard(streams().Lock);
  streams().ByHandle[++streams().LastHandle] = {Target, &On};
  return streams().LastHandle;
}

int _Offload_stream_destroy(int Device, _Offload_stream Handle) {
  OFFLOADCC_ROUTINE;
  if (LeoDevice::all().empty())
    return 0;
  LeoStream Old = findStream(Handle, Device);
  Old.On->Work.synchronize();
  std::scoped_lock Guard(streams().Lock);
  if (streams().ByHandle.erase(Handle))
    Old.Target->returnStreamQueue(*Old.On);
  return 1;
}

int _Offload_stream_delete(_Offload_stream Handle) {
  return _Offload_stream_destroy(-1, Handle);
}

int _Offload_stream_completed(int Device, _Offload_stream Handle) {
  OFFLOADCC_ROUTINE;
  return pollAll(pendingStreamWork(Handle, Device));
}

int _Offload_stream_is_empty(_Offload_stream Handle) {
  return _Offload_stream_completed(-1, Handle);
}

int _Offload_device_streams_completed(int Device) {
  return _Offload_stream_completed(Device, 0);
}
