# Cross-compiles software/, which is a project of its own, into the folder where the simulator looks for it.

include(ExternalProject)
set(firmware_dir ${PROJECT_BINARY_DIR}/share/pqvp/firmware)
ExternalProject_Add(firmware
    SOURCE_DIR ${PROJECT_SOURCE_DIR}/software
    BINARY_DIR ${PROJECT_BINARY_DIR}/software
    CMAKE_ARGS
        -DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/software/toolchain.cmake
        -DPQVP_REGISTER_INCLUDE=${PQVP_C_REGISTERS}
        -DPQVP_FIRMWARE_DIR=${firmware_dir}
        -DPQVP_TESTS=${PQVP_TESTS}
        -DPQVP_WERROR=${PQVP_WERROR}
    DEPENDS registers
    BUILD_ALWAYS ON
    INSTALL_COMMAND "")
configure_file(software/catalog.toml ${firmware_dir}/catalog.toml COPYONLY)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_BINARY_DIR}/share/pqvp/scenarios SYMBOLIC)
