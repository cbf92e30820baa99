# Programs that tests/system/test_firmware*.py run on the platform. This is part of the software/ project.
add_library(test_support OBJECT support.c)
target_link_libraries(test_support PUBLIC firmware)

file(GLOB programs CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM programs ${CMAKE_CURRENT_SOURCE_DIR}/support.c)
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    add_firmware(${name} ${PQVP_FIRMWARE_DIR}/tests ${program})
    target_link_libraries(${name} PRIVATE test_support)
endforeach()
