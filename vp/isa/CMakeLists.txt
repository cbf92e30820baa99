pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

add_library(pqvp_isa STATIC
    block.cpp code_cache.cpp compressed.cpp csr.cpp decoder.cpp direct_memory.cpp elf.cpp hart.cpp interpreter.cpp
    profile.cpp stepper.cpp)
target_link_libraries(pqvp_isa PRIVATE PkgConfig::LIBELF fmt::fmt)
