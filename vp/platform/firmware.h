// An ELF file, ready to be loaded into any number of nodes.
#pragma once

#include <filesystem>

#include "vp/core/guest_memory.h"
#include "vp/isa/elf.h"

namespace pqvp {

/// Whatever is wrong with the file is an InputError.
struct Firmware {
    explicit Firmware(const std::filesystem::path& path);
    void load(GuestMemory memory) const;

    std::filesystem::path path;
    std::string sha256;
    isa::Executable executable;
};

}  // namespace pqvp
