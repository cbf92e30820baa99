add_library(pqvp_devices STATIC
    board/board.cpp clint/clint.cpp dma/dma.cpp entropy/entropy.cpp link/link.cpp marker/marker.cpp nic/nic.cpp
    plic/plic.cpp ram/ram.cpp uart/uart.cpp)
target_link_libraries(pqvp_devices PUBLIC pqvp_core pqvp_bus)
add_dependencies(pqvp_devices registers)
pqvp_embed(dma/costs.toml entropy/costs.toml link/costs.toml ram/costs.toml)
