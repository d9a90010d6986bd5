// A process whose main thread calls pthread_exit ends with its last thread. The
// runtime's threads never end, and must not count.
#ifndef OFFLOADCC_RUNTIME_CPU_LASTTHREAD_H
#define OFFLOADCC_RUNTIME_CPU_LASTTHREAD_H

namespace offloadcc::rt {

/// The calling thread no longer keeps the process alive. Call it once.
void markBackgroundThread();

} // namespace offloadcc::rt

#endif
