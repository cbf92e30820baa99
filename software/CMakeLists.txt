# The firmware. Configure it with toolchain.cmake; the top-level build does so.
cmake_minimum_required(VERSION 3.25)
project(pqvp_firmware LANGUAGES C ASM)

set(PQVP_REGISTER_INCLUDE "" CACHE PATH "The directory that holds the generated registers/NAME.h")
set(PQVP_FIRMWARE_DIR ${PROJECT_BINARY_DIR} CACHE PATH "Where the ELF files go")
option(PQVP_TESTS "Build the test programs" OFF)
option(PQVP_WERROR "Treat warnings as errors" OFF)
if(NOT EXISTS ${PQVP_REGISTER_INCLUDE}/registers/board.h)
    message(FATAL_ERROR "PQVP_REGISTER_INCLUDE must name the output of tools/generate_registers.py")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Every reported figure depends on these flags, so no build type changes them. The core has no latencies to hide,
# and scheduling for them only makes GCC spill registers.
add_compile_options(-march=rv32imac_zicsr -O2 -g -ffreestanding -fno-schedule-insns -ffunction-sections
                    -fdata-sections -Wall -Wextra $<$<BOOL:${PQVP_WERROR}>:-Werror>)

# An object library, so that its memcpy and memset always take the place of picolibc's.
add_library(firmware OBJECT
    runtime/start.S runtime/console.c runtime/memory.c runtime/node.c runtime/result.c runtime/trap.c runtime/wait.c
    drivers/board.c drivers/dma.c drivers/nic.c drivers/saber.c drivers/saber_program.c
    crypto/keccak.c crypto/poly.c crypto/saber_kem.c crypto/saber_level.c crypto/saber_ntt.c
    crypto/saber_secret.c crypto/sha3.c
    backends/kem.c backends/saber_coprocessor.c backends/saber_key.c backends/saber_programs.c
    backends/saber_software.c
    protocols/channel.c protocols/client.c protocols/provision.c protocols/server.c protocols/session.c)
target_include_directories(firmware PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(firmware SYSTEM PUBLIC ${PQVP_REGISTER_INCLUDE})

# Links the sources after `directory` with the firmware library into directory/name.elf.
function(add_firmware name directory)
    set(script ${PROJECT_SOURCE_DIR}/runtime/link.ld)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE firmware)
    target_link_options(${name} PRIVATE -nostartfiles -T${script} -Wl,--gc-sections)
    set_target_properties(${name} PROPERTIES SUFFIX .elf RUNTIME_OUTPUT_DIRECTORY ${directory} LINK_DEPENDS ${script})
endfunction()

add_firmware(handshake ${PQVP_FIRMWARE_DIR} apps/handshake.c)
add_firmware(kat ${PQVP_FIRMWARE_DIR} apps/kat.c)

if(PQVP_TESTS)
    add_subdirectory(../tests/firmware tests)
endif()
