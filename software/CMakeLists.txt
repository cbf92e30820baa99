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
add_compile_options(-O2 -g -ffreestanding -fno-schedule-insns -ffunction-sections -fdata-sections
                    -Wall -Wextra $<$<BOOL:${PQVP_WERROR}>:-Werror>)

file(GLOB sources CONFIGURE_DEPENDS runtime/*.[cS] drivers/*.c crypto/*.c schemes/*.c backends/*.c protocols/*.c)

# An object library, so that its memcpy and memset always take the place of picolibc's.
function(add_firmware_library name architecture)
    add_library(${name} OBJECT ${sources})
    target_compile_options(${name} PUBLIC -march=${architecture})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_include_directories(${name} SYSTEM PUBLIC ${PQVP_REGISTER_INCLUDE})
endfunction()

add_firmware_library(firmware rv32imac_zicsr)
add_firmware_library(firmware_bitmanip rv32imac_zicsr_zbb_zbkb)
set_target_properties(firmware_bitmanip PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Links the sources after `directory` with the firmware library into directory/name.elf. With the word BITMANIP
# among them, it is for a core that has Zbb and Zbkb.
function(add_firmware name directory)
    cmake_parse_arguments(with BITMANIP "" "" ${ARGN})
    set(script ${PROJECT_SOURCE_DIR}/runtime/link.ld)
    add_executable(${name} ${with_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE firmware$<$<BOOL:${with_BITMANIP}>:_bitmanip>)
    target_link_options(${name} PRIVATE -nostartfiles -T${script} -Wl,--gc-sections)
    set_target_properties(${name} PROPERTIES SUFFIX .elf RUNTIME_OUTPUT_DIRECTORY ${directory} LINK_DEPENDS ${script})
endfunction()

foreach(app handshake kat)
    add_firmware(${app} ${PQVP_FIRMWARE_DIR} apps/${app}.c)
    add_firmware(${app}-bitmanip ${PQVP_FIRMWARE_DIR} BITMANIP apps/${app}.c)
endforeach()

if(PQVP_TESTS)
    add_subdirectory(../tests/firmware tests)
endif()
