# Generates C headers, C++ tables and the reference page from every registers.rdl.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB register_maps CONFIGURE_DEPENDS vp/devices/*/registers.rdl models/*/registers.rdl)
set(generator ${PROJECT_SOURCE_DIR}/tools/generate_registers.py)
set(PQVP_C_REGISTERS ${PQVP_GENERATED}/firmware)

# Each map is named after its folder.
foreach(map IN LISTS register_maps)
    cmake_path(GET map PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set(headers ${PQVP_GENERATED}/registers/${name}.h ${PQVP_C_REGISTERS}/registers/${name}.h)
    add_custom_command(OUTPUT ${headers} DEPENDS ${generator} ${map} VERBATIM
        COMMAND Python::Interpreter ${generator} ${map}
            --cpp ${PQVP_GENERATED}/registers --c ${PQVP_C_REGISTERS}/registers)
    list(APPEND register_headers ${headers})
endforeach()

add_custom_target(registers DEPENDS ${register_headers})
add_custom_target(register_page VERBATIM
    COMMAND Python::Interpreter ${generator} ${register_maps} --markdown ${PROJECT_SOURCE_DIR}/docs/registers.md)
