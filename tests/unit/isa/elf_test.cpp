#include "vp/isa/elf.h"

#include <elf.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <functional>
#include <random>

namespace pqvp::isa {
namespace {

constexpr uint32_t text = 0x8000'0000;

/// A small executable, laid out as the ELF specification says.
struct Image {
    Elf32_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                      .e_type = ET_EXEC,
                      .e_machine = EM_RISCV,
                      .e_version = EV_CURRENT,
                      .e_entry = text + 4,
                      .e_phoff = offsetof(Image, segments),
                      .e_shoff = offsetof(Image, sections),
                      .e_ehsize = sizeof(Elf32_Ehdr),
                      .e_phentsize = sizeof(Elf32_Phdr),
                      .e_phnum = 3,
                      .e_shentsize = sizeof(Elf32_Shdr),
                      .e_shnum = 4};
    std::array<Elf32_Phdr, 3> segments{{
        {.p_type = PT_LOAD,
         .p_offset = offsetof(Image, contents),
         .p_vaddr = 0x1000,
         .p_paddr = text,
         .p_filesz = 4,
         .p_memsz = 0x100},
        {.p_type = PT_LOAD, .p_offset = 0xffff0000, .p_paddr = 0x10},
        {.p_type = PT_NOTE, .p_memsz = 4},
    }};
    std::array<uint8_t, 4> contents{1, 2, 3, 4};
    std::array<char, 48> names{"\0start\0main\0loop\0$x\0tohost\0tail\0alias"};
    std::array<Elf32_Sym, 8> symbols{{
        {},
        {.st_name = 7, .st_value = text + 0x20, .st_size = 0x10, .st_info = STT_FUNC, .st_shndx = 1},
        {.st_name = 1, .st_value = text, .st_shndx = 1},
        {.st_name = 12, .st_value = text + 0x24, .st_shndx = 1},
        {.st_name = 17, .st_value = text + 8, .st_shndx = 1},
        {.st_name = 20, .st_value = text + 0x1000, .st_size = 8, .st_info = STT_OBJECT, .st_shndx = SHN_ABS},
        {.st_name = 27, .st_value = text + 0x40, .st_shndx = 1},
        {.st_name = 32, .st_value = text + 0x20, .st_shndx = 1},
    }};
    std::array<Elf32_Shdr, 4> sections{{
        {},
        {.sh_type = SHT_NOBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR, .sh_addr = text, .sh_size = 0x50},
        {.sh_type = SHT_SYMTAB,
         .sh_offset = offsetof(Image, symbols),
         .sh_size = sizeof symbols,
         .sh_link = 3,
         .sh_entsize = sizeof(Elf32_Sym)},
        {.sh_type = SHT_STRTAB, .sh_offset = offsetof(Image, names), .sh_size = sizeof names},
    }};

    std::span<char> bytes() { return {reinterpret_cast<char*>(this), sizeof *this}; }
};

std::string error_of(std::span<const char> file) {
    try {
        parse_elf(file);
    } catch (const ElfError& error) {
        return error.what();
    }
    return "";
}

TEST(Elf, SegmentsLoadAtTheirPhysicalAddressAndEmptyOnesAreIgnored) {
    const Executable executable = parse_elf(Image().bytes());
    EXPECT_EQ(executable.entry, text + 4);
    ASSERT_EQ(executable.segments.size(), 1);
    EXPECT_EQ(executable.segments[0].address, text);
    EXPECT_EQ(executable.segments[0].size, 0x100);
    EXPECT_EQ(executable.segments[0].bytes, (std::vector<uint8_t>{1, 2, 3, 4}));
}

TEST(Elf, EachCodeAddressBelongsToItsFunctionOrTheLabelBefore) {
    const Executable executable = parse_elf(Image().bytes());
    const std::vector<std::pair<uint32_t, std::string>> expected{
        {text - 2, ""},        {text, "start"},   {text + 0x1e, "start"}, {text + 0x20, "main"},
        {text + 0x2e, "main"}, {text + 0x30, ""}, {text + 0x4e, "tail"},  {text + 0x50, ""}};
    for (const auto& [address, name] : expected) {
        const Symbol* function = executable.function_at(address);
        EXPECT_EQ(function ? function->name : "", name) << address - text;
    }
}

TEST(Elf, EveryNamedSymbolHasAnAddress) {
    const Executable executable = parse_elf(Image().bytes());
    EXPECT_EQ(executable.address_of("tohost"), text + 0x1000);
    EXPECT_EQ(executable.address_of("main"), text + 0x20);
    EXPECT_EQ(executable.address_of("alias"), text + 0x20);
    EXPECT_EQ(executable.address_of("loop"), text + 0x24);
    EXPECT_EQ(executable.address_of("fromhost"), std::nullopt);
}

TEST(Elf, AStrippedFileLoads) {
    Image image;
    image.header.e_shoff = image.header.e_shnum = 0;
    const Executable executable = parse_elf(image.bytes());
    EXPECT_EQ(executable.segments.size(), 1);
    EXPECT_EQ(executable.function_at(text), nullptr);
}

TEST(Elf, TheErrorSaysWhatTheFileIsInstead) {
    const std::vector<std::pair<const char*, std::function<void(Image&)>>> cases{
        {"not an ELF file", [](Image& i) { i.header.e_ident[0] = '#'; }},
        {"64-bit RISC-V", [](Image& i) { i.header.e_ident[EI_CLASS] = ELFCLASS64; }},
        {"x86-64", [](Image& i) { i.header.e_machine = EM_X86_64; }},
        {"big-endian",
         [](Image& i) { i.header.e_ident[EI_DATA] = ELFDATA2MSB, i.header.e_machine = EM_RISCV << 8; }},
        {"object file", [](Image& i) { i.header.e_type = ET_REL; }},
        {"shared library", [](Image& i) { i.header.e_type = ET_DYN; }},
        {"hard-float", [](Image& i) { i.header.e_flags = EF_RISCV_FLOAT_ABI_DOUBLE; }},
        {"odd entry", [](Image& i) { i.header.e_entry = text + 1; }},
        {"dynamically linked", [](Image& i) { i.segments[2].p_type = PT_INTERP; }},
        {"nothing to load", [](Image& i) { i.segments[0].p_memsz = 0; }},
        {"end of the address space", [](Image& i) { i.segments[0].p_paddr = 0xffffff80; }},
        {"segment at 0x80000000", [](Image& i) { i.segments[0].p_offset = 0xfffffffe; }},
        {"segment at 0x80000000", [](Image& i) { i.segments[0].p_memsz = 2; }},
        {"symbol names", [](Image& i) { i.symbols[1].st_name = 1000; }},
    };
    for (const auto& [phrase, spoil] : cases) {
        Image image;
        spoil(image);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, phrase, error_of(image.bytes()));
    }
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "empty", error_of({}));
}

TEST(Elf, AFileCutShortAnywhereIsCalledTruncated) {
    Image image;
    for (size_t size = SELFMAG; size < sizeof image; ++size) {
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "truncated", error_of(image.bytes().first(size))) << size;
    }
}

TEST(Elf, ADamagedFileIsRefusedOrKeepsTheSegmentPromises) {
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 20'000; ++round) {
        Image image;
        for (int flips = 0; flips < 3; ++flips)
            image.bytes()[random() % sizeof image] = static_cast<char>(random());
        if (!error_of(image.bytes()).empty()) {
            ++refused;
            continue;
        }
        for (const Segment& segment : parse_elf(image.bytes()).segments) {
            ASSERT_GE(segment.size, std::max<size_t>(segment.bytes.size(), 1));
            ASSERT_LE(uint64_t{segment.address} + segment.size, uint64_t{1} << 32);
        }
    }
    EXPECT_GT(refused, 1000);
    EXPECT_LT(refused, 19'000);
}

}  // namespace
}  // namespace pqvp::isa
