// Builds the calls that rewritten source would make.
#ifndef OFFLOADCC_TEST_UNIT_RUNTIME_DIRECTIVES_H
#define OFFLOADCC_TEST_UNIT_RUNTIME_DIRECTIVES_H

#include "offloadcc/abi.h"
#include <atomic>
#include <cstring>
#include <functional>
#include <gmock/gmock.h>
#include <list>
#include <source_location>
#include <span>
#include <thread>
#include <vector>

namespace offloadcc::test {

using testing::ElementsAre;

inline constexpr unsigned In = OFFLOADCC_IN, Out = OFFLOADCC_OUT,
                          InOut = In | Out;

/// A copy that lasts until the program ends.
template <typename T> T *keep(T Value) {
  static auto &Kept = *new std::list<T>;
  static std::mutex Lock;
  std::scoped_lock Guard(Lock);
  return &Kept.emplace_back(std::move(Value));
}

inline const offloadcc_site *
here(std::source_location Where = std::source_location::current()) {
  return keep(offloadcc_site{OFFLOADCC_ABI_VERSION,
                             static_cast<int>(Where.line()), "user.c", "work"});
}

/// A reference and its clause.
struct Item {
  offloadcc_item Raw{};

  Item named(const char *Text) const {
    Item Copy = *this;
    Copy.Raw.ref.text = Text;
    return Copy;
  }
  Item into(const Item &Other) const {
    Item Copy = *this;
    Copy.Raw.into = keep(Other.Raw.ref);
    return Copy;
  }
  Item alloc(const Item &Other) const {
    Item Copy = *this;
    Copy.Raw.alloc = keep(Other.Raw.ref);
    return Copy;
  }
  Item align(std::size_t Bytes) const {
    Item Copy = *this;
    Copy.Raw.align = Bytes;
    return Copy;
  }
  /// Names the LEO variable that the reference starts from.
  template <typename T>
  Item from(T &Variable, int Storage = OFFLOADCC_LOCAL) const {
    Item Copy = *this;
    Copy.Raw.ref.variable = keep(
        offloadcc_variable{"v", const_cast<std::remove_const_t<T> *>(&Variable),
                           sizeof Variable, Storage});
    return Copy;
  }
};

inline Item section(unsigned Flags, const void *Data, std::size_t ElementSize,
                    std::vector<offloadcc_dim> Dims, void *Pointer = nullptr) {
  auto *Kept = keep(std::move(Dims));
  return {{Flags,
           {"a", const_cast<void *>(Data), ElementSize, Kept->data(),
            static_cast<int>(Kept->size()), Pointer, nullptr},
           nullptr,
           nullptr,
           0}};
}

template <typename T> Item object(unsigned Flags, T &Object) {
  return section(Flags, &Object, sizeof Object, {}).from(Object);
}

template <typename T, std::size_t N>
Item array(unsigned Flags, T (&Array)[N], long Start = 0, long Length = N,
           long Stride = 1) {
  return section(Flags, Array, sizeof(T),
                 {{Start, Length, Stride, sizeof(T), N}})
      .from(Array);
}

template <typename T>
Item pointee(unsigned Flags, T *&Pointer, long Start, long Length) {
  return section(Flags, Pointer, sizeof(T), {{Start, Length, 1, sizeof(T), -1}},
                 &Pointer)
      .from(Pointer);
}

template <typename T>
Item jagged(unsigned Flags, T **&Pointer, long Rows, long Columns) {
  return section(
             Flags, Pointer, sizeof(T),
             {{0, Rows, 1, sizeof(T *), -1}, {0, Columns, 1, sizeof(T), -1}},
             &Pointer)
      .from(Pointer);
}

template <typename T> Item onlyPointer(unsigned Flags, T *&Pointer) {
  return section(Flags, nullptr, 0, {}, &Pointer);
}

inline std::vector<offloadcc_item> rawItems(const std::vector<Item> &Items) {
  std::vector<offloadcc_item> Raw;
  Raw.reserve(Items.size());
  for (const Item &Each : Items)
    Raw.push_back(Each.Raw);
  return Raw;
}

/// A capture, with the type of what the kernel's slot points at.
template <typename T> struct Capture {
  offloadcc_capture Raw;
};

template <typename T> Capture<T> capture(int Kind, T &Object) {
  return {{Kind, "v", const_cast<std::remove_const_t<T> *>(&Object),
           sizeof Object}};
}

template <typename T> Capture<T> byPointer(T *Pointer, const char *Name = "p") {
  return {{OFFLOADCC_BY_POINTER, Name, Pointer, 0}};
}

/// A kernel that calls a lambda with a pointer for each capture.
class Kernel {
public:
  template <typename Function, typename... Ts>
  explicit Kernel(Function Body, Capture<Ts>... Captured)
      : Task(keep<Callable>([Body](const offloadcc_arg *Args) {
          std::apply(Body, std::tuple{static_cast<Ts *>((Args++)->address)...});
        })),
        Captures{{OFFLOADCC_BY_VALUE, "task", &Task, sizeof(void *)},
                 Captured.Raw...} {
    Raw.kernel = [](const offloadcc_arg *Args) {
      (*static_cast<Callable *>(Args->address))(Args + 1);
    };
    Raw.captures = Captures.data();
    Raw.capture_count = Captures.size();
  }
  Kernel(const Kernel &) = delete;

  offloadcc_launch Raw{};

private:
  using Callable = std::function<void(const offloadcc_arg *)>;
  Callable *Task;
  std::vector<offloadcc_capture> Captures;
};

/// An OpenACC directive.
struct Acc {
  std::vector<Item> Items{};
  unsigned Flags = 0;
  int Queue = OFFLOADCC_NO_QUEUE;
  std::vector<int> Waits{};
  const offloadcc_site *Site = here();

  template <typename Entry, typename... Ts>
  auto call(Entry Function, Ts... Rest) const {
    std::vector<offloadcc_item> Raw = rawItems(Items);
    offloadcc_acc_directive Directive{Site,
                                      Flags,
                                      Raw.data(),
                                      static_cast<int>(Raw.size()),
                                      Queue,
                                      Waits.data(),
                                      static_cast<int>(Waits.size()),
                                      -1};
    return Function(&Directive, Rest...);
  }
  void enter() const { call(offloadcc_acc_enter_data); }
  void exit() const { call(offloadcc_acc_exit_data); }
  void update() const { call(offloadcc_acc_update); }
  void run(const Kernel &Region) const {
    call(offloadcc_acc_compute, &Region.Raw);
  }
  void around(const std::function<void()> &Body) const {
    offloadcc_data_region *Region = call(offloadcc_acc_begin_data);
    Body();
    offloadcc_acc_end_data(&Region);
  }
};

class Frame {
public:
  Frame() = default;
  Frame(const Frame &) = delete;
  ~Frame() { offloadcc_leo_end_frame(&Raw); }

  offloadcc_frame *Raw = offloadcc_leo_begin_frame();
};

/// A LEO directive.
struct Leo {
  const Frame &Locals;
  std::vector<Item> Items{};
  unsigned Flags = 0;
  int Device = 0;
  void *Status = nullptr;
  offloadcc_index Signal = 0, Stream = 0;
  std::vector<offloadcc_index> Waits{};
  const offloadcc_site *Site = here();

  template <typename Entry, typename... Ts>
  void call(Entry Function, Ts... Rest) const {
    std::vector<offloadcc_item> Raw = rawItems(Items);
    offloadcc_leo_directive Directive{Site,
                                      Flags |
                                          (Signal ? OFFLOADCC_HAS_SIGNAL : 0) |
                                          (Stream ? OFFLOADCC_HAS_STREAM : 0),
                                      Locals.Raw,
                                      Device,
                                      Raw.data(),
                                      static_cast<int>(Raw.size()),
                                      Status,
                                      Signal,
                                      Stream,
                                      Waits.data(),
                                      static_cast<int>(Waits.size())};
    Function(&Directive, Rest...);
  }
  void transfer() const { call(offloadcc_leo_transfer); }
  void wait() const { call(offloadcc_leo_wait); }
  void run(const Kernel &Region) const {
    call(offloadcc_leo_offload, &Region.Raw);
  }
};

inline constexpr unsigned Alloc = OFFLOADCC_ALLOC, Free = OFFLOADCC_FREE,
                          Once = Alloc | Free;

template <typename T> Capture<T> local(T &Variable) {
  return capture(OFFLOADCC_BY_LOCAL, Variable);
}

/// Holds a kernel until the test lets it go.
class Gate {
public:
  void open() {
    IsOpen = true;
    IsOpen.notify_all();
  }
  void pass() const { IsOpen.wait(false); }

private:
  std::atomic<bool> IsOpen = false;
};

} // namespace offloadcc::test

/// Expects \p Statement to print an error that matches, and exit with 1.
#define EXPECT_MISUSE(Statement, Pattern)                                      \
  EXPECT_EXIT(Statement, testing::ExitedWithCode(1), Pattern)

/// Runs \p Body in a new process, where the runtime has yet to read the
/// environment, and expects it to pass and to print what matches.
#define EXPECT_IN_NEW_PROCESS(Pattern, ...)                                    \
  EXPECT_EXIT(([&] __VA_ARGS__(), std::exit(testing::Test::HasFailure())),     \
              testing::ExitedWithCode(0), Pattern)

#endif
