#include "offloadcc/Image/ElfFile.h"
#include "offloadcc/Image/Unit.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;

namespace offloadcc {
namespace {

Expected<ELF64LEObjectFile> open(StringRef File) {
  if (!File.starts_with("\177ELF\2\1"))
    return createStringError("not a 64-bit ELF file");
  return ELF64LEObjectFile::create(MemoryBufferRef(File, "linked file"));
}

template <typename T> T orEmpty(Expected<T> Value) {
  return expectedToOptional(std::move(Value)).value_or(T());
}

} // namespace

StringRef unitSection(StringRef File) {
  if (auto Elf = expectedToOptional(open(File)))
    for (SectionRef Section : Elf->sections())
      if (orEmpty(Section.getName()) == UnitSection)
        return orEmpty(Section.getContents());
  return "";
}

bool needsLibrary(StringRef File, StringRef Prefix) {
  auto Elf = expectedToOptional(open(File));
  if (!Elf)
    return false;
  const ELF64LEFile &Raw = Elf->getELFFile();
  for (const auto &Section : orEmpty(Raw.sections())) {
    if (Section.sh_type != ELF::SHT_DYNAMIC)
      continue;
    StringRef Names = orEmpty(Raw.getLinkAsStrtab(Section));
    for (const auto &Entry : orEmpty(Raw.dynamicEntries()))
      if (Entry.getTag() == ELF::DT_NEEDED &&
          Names.substr(Entry.getVal()).starts_with(Prefix))
        return true;
  }
  return false;
}

Expected<StringSet<>> dynamicImports(StringRef File) {
  Expected<ELF64LEObjectFile> Elf = open(File);
  if (!Elf)
    return Elf.takeError();
  StringSet<> Names;
  for (ELFSymbolRef Symbol : Elf->getDynamicSymbolIterators())
    if (orEmpty(Symbol.getFlags()) & SymbolRef::SF_Undefined)
      Names.insert(orEmpty(Symbol.getName()));
  // A program holds its own copy of some libraries' variables.
  for (SectionRef Section :
       cast<ObjectFile>(*Elf).dynamic_relocation_sections())
    for (RelocationRef Relocation : Section.relocations())
      if (Relocation.getType() == ELF::R_X86_64_COPY)
        Names.insert(orEmpty(Relocation.getSymbol()->getName()));
  return Names;
}

Expected<StringSet<>> unversionedImports(StringRef File) {
  Expected<ELF64LEObjectFile> Elf = open(File);
  if (!Elf)
    return Elf.takeError();
  Expected<std::vector<VersionEntry>> Versions = Elf->readDynsymVersions();
  if (!Versions)
    return Versions.takeError();
  StringSet<> Names;
  size_t Index = 0;
  for (ELFSymbolRef Symbol : Elf->getDynamicSymbolIterators()) {
    bool HasVersion =
        Index < Versions->size() && !(*Versions)[Index].Name.empty();
    ++Index;
    if ((orEmpty(Symbol.getFlags()) & SymbolRef::SF_Undefined) &&
        Symbol.getBinding() != ELF::STB_WEAK && !HasVersion)
      Names.insert(orEmpty(Symbol.getName()));
  }
  return Names;
}

StringMap<Strength> globalSymbols(StringRef File) {
  StringMap<Strength> Found;
  auto Elf = expectedToOptional(open(File));
  if (!Elf)
    return Found;
  auto StrengthOf = [&](ELFSymbolRef Symbol) {
    uint32_t Flags = orEmpty(Symbol.getFlags());
    if (Flags & SymbolRef::SF_Undefined)
      return Strength::Undefined;
    if (Flags & SymbolRef::SF_Weak)
      return Strength::Weak;
    auto Section = expectedToOptional(Symbol.getSection());
    return Flags & SymbolRef::SF_Common ||
                   (Section && *Section != Elf->section_end() &&
                    (*Section)->isBSS())
               ? Strength::Zeroed
               : Strength::Initialised;
  };
  for (auto Table : {Elf->symbols(), Elf->getDynamicSymbolIterators()})
    for (ELFSymbolRef Symbol : Table)
      if (Symbol.getBinding() != ELF::STB_LOCAL)
        Found[orEmpty(Symbol.getName())] = StrengthOf(Symbol);
  return Found;
}

StringSet<> addressTakenSymbols(StringRef File) {
  StringSet<> Names;
  if (auto Elf = expectedToOptional(open(File)))
    for (SectionRef Section : Elf->sections())
      if (!orEmpty(Section.getName()).starts_with(".rela.debug"))
        for (RelocationRef Relocation : Section.relocations())
          if (Relocation.getType() != ELF::R_X86_64_PLT32 &&
              Relocation.getSymbol() != Elf->symbol_end())
            Names.insert(orEmpty(Relocation.getSymbol()->getName()));
  return Names;
}

Error stripUnitSection(StringRef File, raw_ostream &Out) {
  Expected<ELF64LEObjectFile> Elf = open(File);
  if (!Elf)
    return Elf.takeError();
  objcopy::ConfigManager Config;
  if (Error Failure =
          Config.Common.ToRemove.addMatcher(objcopy::NameOrPattern::create(
              UnitSection, objcopy::MatchStyle::Literal,
              [](Error E) { return E; })))
    return Failure;
  return objcopy::executeObjcopyOnBinary(Config, *Elf, Out);
}

} // namespace offloadcc
