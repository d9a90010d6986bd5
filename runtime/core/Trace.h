// Writes a timeline in Chrome's trace format, which Perfetto opens.
#ifndef OFFLOADCC_RUNTIME_CORE_TRACE_H
#define OFFLOADCC_RUNTIME_CORE_TRACE_H

#include "core/Monitor.h"
#include <unistd.h>

namespace offloadcc::rt {

/// A device is shown as a process, and a queue as a thread. The file is whole
/// after every event, so it survives a crash. The caller locks.
class Trace {
public:
  /// Each "%p" in \p Path becomes the process's id, and each "%r" its MPI rank.
  /// With neither, a rank other than 0 goes before the extension.
  explicit Trace(std::string Path);
  Trace(const Trace &) = delete;
  ~Trace();

  void add(const Record &Event);

private:
  void append(const std::string &Object);

  std::string Path;
  int File;
  pid_t Writer = getpid();
  std::size_t Length = 0;
  Clock::time_point Origin = Clock::now();
  std::map<const Context *, int> Processes;
  std::map<std::pair<const Queue *, int>, int> Tracks;
};

/// \p Text as a JSON string. Bytes that are not UTF-8 are read as Latin-1.
std::string quoteJson(std::string_view Text);

} // namespace offloadcc::rt

#endif
