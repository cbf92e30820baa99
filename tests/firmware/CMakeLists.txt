# Programs that tests/system/test_firmware*.py run on the platform. This is part of the software/ project.
add_library(test_support OBJECT support.c)
target_link_libraries(test_support PUBLIC firmware)

foreach(name dma_driver examples frames hashes instances kem_operations products residue saber_driver session trap)
    add_firmware(${name} ${PQVP_FIRMWARE_DIR}/tests ${name}.c)
    target_link_libraries(${name} PRIVATE test_support)
endforeach()
