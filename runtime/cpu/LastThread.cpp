// Nothing tells a library that some thread has ended. So once the main thread
// has, a watcher compares the kernel's count of threads with our own.
#include "cpu/LastThread.h"
#include "core/Process.h"
#include "cpu/Threads.h"
#include <array>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <pthread.h>
#include <thread>
#include <unistd.h>

namespace offloadcc::rt {
namespace {

std::atomic<int> BackgroundThreads = 0;
std::atomic<bool> MainMayHaveEnded = false, HasWatcher = false;
/// Their destructors run when a thread ends, but not when the process does.
pthread_key_t MainThreadKey, BackgroundThreadKey;

bool hasOnlyBackgroundThreads() {
  int Before = BackgroundThreads;
  std::array<char, 16 << 10> Status{};
  int File = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  bool WasRead = read(File, Status.data(), Status.size() - 1) > 0;
  close(File);
  constexpr std::string_view Label = "\nThreads:";
  const char *Count = std::strstr(Status.data(), "\nThreads:");
  // The main thread stays in the count, as a zombie.
  return WasRead && Count && std::strstr(Status.data(), "\nState:\tZ") &&
         std::strtol(Count + Label.size(), nullptr, 10) - 1 <=
             std::min(Before, BackgroundThreads.load());
}

void startWatcherIfNeeded() {
  if (!MainMayHaveEnded || !BackgroundThreads || HasWatcher.exchange(true))
    return;
  startThread([] {
    while (!hasOnlyBackgroundThreads())
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    std::exit(0);
  });
}

void watchMainThread() {
  // Another thread that loads this library cannot set the main thread's key.
  MainMayHaveEnded = threadId() != getpid();
  if (!MainMayHaveEnded)
    pthread_setspecific(MainThreadKey, &MainThreadKey);
}

[[gnu::constructor]] void createThreadKeys() {
  pthread_key_create(&MainThreadKey, [](void *) {
    MainMayHaveEnded = true;
    startWatcherIfNeeded();
  });
  pthread_key_create(&BackgroundThreadKey, [](void *) { --BackgroundThreads; });
  watchMainThread();
  pthread_atfork(nullptr, nullptr, [] {
    BackgroundThreads = 0;
    HasWatcher = false;
    pthread_setspecific(BackgroundThreadKey, nullptr);
    watchMainThread();
  });
}

} // namespace

void markBackgroundThread() {
  pthread_setspecific(BackgroundThreadKey, &BackgroundThreadKey);
  ++BackgroundThreads;
  startWatcherIfNeeded();
}

} // namespace offloadcc::rt
