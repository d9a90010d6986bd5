#include "cuda/CudaImage.h"
#include "core/Environment.h"
#include "core/ThreadState.h"
#include "cuda/ImageFormat.h"
#include <charconv>
#include <map>

namespace offloadcc::rt::cuda {

namespace format = offloadcc::cuda;

int Kernel::maxThreads(Gpu &Owner) {
  if (!MaxThreads) {
    int Value = 0;
    Owner.activate();
    Owner.require(
        cuFuncGetAttribute(&Value, FunctionAttribute::MaxThreads, Function),
        "size a launch");
    MaxThreads = Value;
  }
  return MaxThreads;
}

offloadcc_index Kernel::residentBlocks(Gpu &Owner, unsigned Threads) {
  if (std::uint64_t Known = Residency; static_cast<unsigned>(Known) == Threads)
    return Known >> 32;
  int Each = 0;
  Owner.activate();
  Owner.require(
      cuOccupancyMaxActiveBlocksPerMultiprocessor(&Each, Function, Threads, 0),
      "size a launch");
  std::uint64_t Blocks = std::max(Each, 1) * Owner.multiprocessors();
  Residency = Blocks << 32 | Threads;
  return Blocks;
}

const char *ptxOf(const offloadcc_module &Module) {
  for (const offloadcc_image &Each :
       std::span(Module.images, Module.image_count))
    if (Each.kind == OFFLOADCC_IMAGE_CUDA)
      return static_cast<const char *>(Each.bytes);
  return nullptr;
}

namespace {

class CudaImage : public Image {
public:
  CudaImage(Gpu &Owner, const char *Ptx, Stream &Work)
      : Owner(Owner), Work(Work) {
    readNotes(Ptx);
    // The heap is made when the first module that needs it loads.
    raiseLimits();
    if (Notes.contains(format::note::Printf))
      Owner.MayPrint = true;
    Module = Owner.loadModule(Ptx);
    int Number = Owner.ordinal();
    if (Address At = global(format::ptxName(format::DeviceNumberName)).At)
      Work.write(At, std::as_bytes(std::span(&Number, 1)));
    Work.synchronize();
  }

  void construct() override {
    Owner.activate();
    if (Kernel *Constructor = kernel(format::ptxName(format::ConstructorName)))
      Work.launch(
          {addressOf(Constructor), {}, {}, Dialect::Leo, ThisThread.Site});
    Work.synchronize();
  }

  ~CudaImage() override {
    if (Owner.wasReset())
      return;
    Owner.activate();
    Owner.checkUnlessGone(cuModuleUnload(Module), "unload a library's code");
  }

  Symbol find(const offloadcc_entry &Entry) override {
    Owner.activate();
    std::string Name = format::ptxName(Entry.symbol);
    if (Entry.kind == OFFLOADCC_ENTRY_KERNEL)
      return {addressOf(kernelWithFitted(Entry.symbol))};
    if (Entry.kind == OFFLOADCC_ENTRY_GLOBAL)
      return global(Name);
    return {readPointer(
        global(format::ptxName(
                   std::string(Entry.symbol).append(format::AddressSuffix)))
            .At)};
  }

private:
  void readNotes(std::string_view Text) {
    while (Text.starts_with(format::NotePrefix)) {
      Text.remove_prefix(format::NotePrefix.size());
      std::size_t Space = Text.find(' '), End = Text.find('\n');
      std::string_view Note = Text.substr(Space + 1, End - Space - 1);
      std::size_t Equals = std::min(Note.find('='), Note.size());
      std::size_t &Number =
          Notes[Note.substr(0, Equals)][Text.substr(0, Space)];
      if (Equals < Note.size())
        std::from_chars(Note.data() + Equals + 1, Note.data() + Note.size(),
                        Number);
      Text.remove_prefix(End + 1);
    }
  }

  bool has(std::string_view Name, std::string_view Note) const {
    auto Found = Notes.find(Note);
    return Found != Notes.end() && Found->second.contains(Name);
  }

  /// Most of a GPU's memory is left to others, such as the ranks beside this.
  std::size_t heapSize() const {
    std::size_t Most = Owner.info().Memory / 8, Size = 0;
    for (const auto &[Name, Bytes] : Notes.at(format::note::Heap))
      Size = std::max(Size, Bytes ? Bytes : Most);
    return std::min(Size, Most);
  }

  void raiseLimits() {
    auto Setting = [](const char *Name, std::size_t Default) {
      auto Given = readSetting({Name});
      return Given ? Given->bytes(1) : Default;
    };
    if (Notes.contains(format::note::Heap))
      raise(Limit::Heap, Setting("OFFLOADCC_CUDA_HEAP", heapSize()));
    if (Notes.contains(format::note::Stack))
      raise(Limit::Stack, Setting("OFFLOADCC_CUDA_STACK", 8 << 10));
    if (Notes.contains(format::note::Printf))
      raise(Limit::PrintfBuffer, 32 << 20);
  }

  void raise(Limit Which, std::size_t Wanted) {
    Owner.activate();
    std::size_t Now = 0;
    Owner.require(cuCtxGetLimit(&Now, Which), "read a limit");
    Result Status =
        Now < Wanted ? cuCtxSetLimit(Which, Wanted) : Result::Success;
    // The heap and the printf buffer are fixed once a kernel has used them.
    if (Status != Result::InvalidValue || Which == Limit::Stack)
      Owner.require(Status,
                    "reserve the kernels' heap, stacks or printf buffer");
  }

  Kernel *kernel(const std::string &Name) {
    Kernel &Found = Kernels[Name];
    if (Found.Function)
      return &Found;
    Result Status = cuModuleGetFunction(&Found.Function, Module, Name.c_str());
    if (Status == Result::NotFound)
      return nullptr;
    Owner.require(Status, "find a kernel");
    Found.UsesHeap = has(Name, format::note::Heap);
    Found.NeedsTeam = has(Name, format::note::Team);
    Found.IsOneLoop = has(Name, format::note::OneLoop);
    if (has(Name, format::note::Lanes))
      Found.Lanes = Notes[format::note::Lanes][Name];
    return &Found;
  }

  Kernel *kernelWithFitted(const char *Name) {
    Kernel *Found = kernel(format::ptxName(Name));
    if (Found && !Found->Fitted)
      Found->Fitted = kernel(
          format::ptxName(std::string(Name).append(format::FittedSuffix)));
    return Found;
  }

  Symbol global(const std::string &Name) {
    DevicePointer At = 0;
    std::size_t Size = 0;
    Result Status = cuModuleGetGlobal(&At, &Size, Module, Name.c_str());
    if (Status == Result::NotFound)
      return {};
    Owner.require(Status, "find a global");
    return {At, Size, has(Name, format::note::Constant)};
  }

  Address readPointer(Address At) {
    Address Value = 0;
    if (At) {
      Work.copy(Direction::ToHost, {addressOf(&Value), At, sizeof Value});
      Work.synchronize();
    }
    return Value;
  }

  Gpu &Owner;
  Stream &Work;
  ModuleHandle *Module;
  /// The names that have each note, with its number or 0.
  std::map<std::string_view, std::map<std::string_view, std::size_t>> Notes;
  std::map<std::string, Kernel> Kernels;
};

} // namespace

std::unique_ptr<Image> loadCudaImage(Gpu &Owner, const char *Ptx,
                                     Stream &Work) {
  return std::make_unique<CudaImage>(Owner, Ptx, Work);
}

} // namespace offloadcc::rt::cuda
