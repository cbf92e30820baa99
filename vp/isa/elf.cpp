#include "vp/isa/elf.h"

#include <fmt/core.h>
#include <libelf.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <tuple>

namespace pqvp::isa {
namespace {

using File = std::span<const char>;

/// Overlapping segments or names could otherwise make a small file ask for any amount of memory.
constexpr size_t max_expansion = 16;

[[noreturn]] void damaged(std::string_view part) {
    throw ElfError(fmt::format("truncated or damaged: cannot read its {}", part));
}

std::string machine_name(unsigned machine) {
    switch (machine) {
        case EM_386: return "x86";
        case EM_X86_64: return "x86-64";
        case EM_ARM: return "Arm";
        case EM_AARCH64: return "AArch64";
        default: return fmt::format("machine {}", machine);
    }
}

/// Looks at the fields that lie at the same place in every kind of ELF file.
void check_identity(File file) {
    const std::string_view text(file.data(), file.size());
    if (text.empty()) throw ElfError("empty, not an ELF executable");
    if (text.starts_with("!<arch>\n")) throw ElfError("a static library, not an executable");
    if (!text.starts_with(ELFMAG)) throw ElfError("not an ELF file");
    if (file.size() < sizeof(Elf32_Ehdr)) damaged("header");

    const bool big_endian = file[EI_DATA] == ELFDATA2MSB;
    const auto byte = [&](size_t index) -> unsigned {
        return static_cast<uint8_t>(file[offsetof(Elf32_Ehdr, e_machine) + index]);
    };
    const unsigned machine = big_endian ? byte(0) << 8 | byte(1) : byte(1) << 8 | byte(0);
    if (machine != EM_RISCV)
        throw ElfError(fmt::format("built for {}, not for RISC-V", machine_name(machine)));
    if (file[EI_CLASS] == ELFCLASS64) {
        throw ElfError(
            "built for 64-bit RISC-V, and the core is 32-bit; compile with -march=rv32imac -mabi=ilp32");
    }
    if (big_endian) throw ElfError("big-endian, and the core is little-endian");
}

void check_header(const Elf32_Ehdr& header) {
    if (header.e_type == ET_REL) throw ElfError("an object file, not an executable; link it first");
    if (header.e_type == ET_DYN)
        throw ElfError(
            "a shared library or position-independent executable; link it statically at a fixed address");
    if (header.e_type != ET_EXEC)
        throw ElfError(fmt::format("an ELF file of type {}, not an executable", header.e_type));
    if ((header.e_flags & EF_RISCV_FLOAT_ABI) != EF_RISCV_FLOAT_ABI_SOFT) {
        throw ElfError(
            "built for a hard-float ABI, and the core has no floating point; compile with -march=rv32imac "
            "-mabi=ilp32");
    }
    if (header.e_entry % 2 != 0)
        throw ElfError(fmt::format("has an odd entry address, {:#010x}", header.e_entry));
}

bool lies_in(File file, uint64_t offset, uint64_t bytes) {
    return bytes == 0 || offset + bytes <= file.size();
}

std::vector<Segment> read_segments(Elf* elf, const Elf32_Ehdr& header, File file) {
    size_t count = 0;
    if (!lies_in(file, header.e_phoff, header.e_phnum * sizeof(Elf32_Phdr)) ||
        elf_getphdrnum(elf, &count) != 0)
        damaged("program headers");
    const Elf32_Phdr* table = elf32_getphdr(elf);
    if (count != 0 && !table) damaged("program headers");

    std::vector<Segment> segments;
    size_t total = 0;
    for (size_t index = 0; index < count; ++index) {
        Elf32_Phdr entry;
        std::memcpy(&entry, static_cast<const void*>(table + index),
                    sizeof entry);  // The table may be misaligned.
        if (entry.p_type == PT_INTERP)
            throw ElfError("dynamically linked; link it statically, for bare metal");
        if (entry.p_type != PT_LOAD || entry.p_memsz == 0) continue;
        total += entry.p_filesz;
        if (entry.p_filesz > entry.p_memsz || !lies_in(file, entry.p_offset, entry.p_filesz) ||
            total > max_expansion * file.size()) {
            damaged(fmt::format("segment at {:#010x}", entry.p_paddr));
        }
        if (uint64_t{entry.p_paddr} + entry.p_memsz > uint64_t{1} << 32) {
            throw ElfError(fmt::format(
                "has a segment at {:#010x} that runs past the end of the address space", entry.p_paddr));
        }
        const File bytes = entry.p_filesz == 0 ? File{} : file.subspan(entry.p_offset, entry.p_filesz);
        segments.push_back({entry.p_paddr, entry.p_memsz, {bytes.begin(), bytes.end()}});
    }
    if (segments.empty()) throw ElfError("has nothing to load");
    return segments;
}

/// A symbol in a section of code.
struct CodeSymbol {
    Symbol symbol;
    uint64_t section_end;
    bool local;
};

/// Keeps one name for each address, and treats a label inside a function as part of that function.
void sort_code_symbols(std::vector<CodeSymbol> symbols, Executable& executable) {
    std::ranges::sort(symbols, {}, [](const CodeSymbol& s) {
        return std::tuple(s.symbol.address, s.symbol.size == 0, s.local, std::string_view(s.symbol.name));
    });
    std::vector<Symbol>& functions = executable.functions;
    uint64_t covered = 0;
    bool open_label = false;
    for (auto& [symbol, section_end, local] : symbols) {
        const bool alias = !functions.empty() && functions.back().address == symbol.address;
        const bool label = symbol.size == 0;
        if (alias || (label && (symbol.address < covered || symbol.address >= section_end))) {
            executable.objects.push_back(std::move(symbol));
            continue;
        }
        if (open_label)
            functions.back().size =
                std::min(functions.back().size, symbol.address - functions.back().address);
        open_label = label;
        covered = uint64_t{symbol.address} + symbol.size;
        if (label) symbol.size = static_cast<uint32_t>(section_end - symbol.address);
        functions.push_back(std::move(symbol));
    }
}

std::optional<Elf32_Shdr> header_of(Elf_Scn* section) {
    const void* found = elf32_getshdr(section);
    if (!found) return std::nullopt;
    Elf32_Shdr header;
    std::memcpy(&header, found, sizeof header);
    return header;
}

void read_symbols(Elf* elf, size_t file_size, Executable& executable) {
    Elf_Scn* section = nullptr;
    std::optional<Elf32_Shdr> table;
    while (!table || table->sh_type != SHT_SYMTAB) {
        section = elf_nextscn(elf, section);
        if (!section) return;
        table = header_of(section);
    }
    const Elf_Data* data = elf_getdata(section, nullptr);
    if (!data || data->d_type != ELF_T_SYM) damaged("symbol table");

    std::vector<CodeSymbol> code;
    size_t total = 0;
    for (const Elf32_Sym& entry :
         std::span(static_cast<const Elf32_Sym*>(data->d_buf), data->d_size / sizeof(Elf32_Sym))) {
        const unsigned type = ELF32_ST_TYPE(entry.st_info);
        if (entry.st_shndx == SHN_UNDEF || type == STT_FILE || type == STT_SECTION) continue;
        const char* text = elf_strptr(elf, table->sh_link, entry.st_name);
        if (!text) damaged("symbol names");
        const std::string_view name = text;
        total += name.size();
        if (total > max_expansion * file_size) damaged("symbol names");
        // The assembler marks code and data with $x and $d, and calls its own labels .L.
        if (name.empty() || name.starts_with('$') || name.starts_with(".L")) continue;

        Symbol symbol{std::string(name), entry.st_value, entry.st_size};
        const std::optional<Elf32_Shdr> home = header_of(elf_getscn(elf, entry.st_shndx));
        if (home && (home->sh_flags & SHF_EXECINSTR) && (type == STT_FUNC || type == STT_NOTYPE) &&
            entry.st_value >= home->sh_addr) {
            code.push_back({std::move(symbol), uint64_t{home->sh_addr} + home->sh_size,
                            ELF32_ST_BIND(entry.st_info) == STB_LOCAL});
        } else {
            executable.objects.push_back(std::move(symbol));
        }
    }
    sort_code_symbols(std::move(code), executable);
}

}  // namespace

const Symbol* Executable::function_at(uint32_t address) const {
    const auto after = std::ranges::upper_bound(functions, address, {}, &Symbol::address);
    if (after == functions.begin()) return nullptr;
    const Symbol& function = *std::prev(after);
    return address - function.address < function.size ? &function : nullptr;
}

std::optional<uint32_t> Executable::address_of(std::string_view name) const {
    for (const std::vector<Symbol>* symbols : {&functions, &objects}) {
        const auto found = std::ranges::find(*symbols, name, &Symbol::name);
        if (found != symbols->end()) return found->address;
    }
    return std::nullopt;
}

Executable parse_elf(File file) {
    check_identity(file);
    std::vector<char> image(file.begin(), file.end());  // libelf wants memory that it may write to.
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image.data(), image.size()), elf_end);
    const Elf32_Ehdr* header = elf32_getehdr(elf.get());
    if (!header) damaged("header");
    check_header(*header);

    Executable executable{.entry = header->e_entry, .segments = read_segments(elf.get(), *header, file)};
    if (!lies_in(file, header->e_shoff, header->e_shnum * sizeof(Elf32_Shdr))) damaged("section headers");
    read_symbols(elf.get(), file.size(), executable);
    return executable;
}

}  // namespace pqvp::isa
