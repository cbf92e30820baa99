add_library(pqvp_cpu STATIC cpu.cpp semihosting.cpp tohost.cpp)
target_link_libraries(pqvp_cpu PUBLIC pqvp_core pqvp_isa)
pqvp_embed(costs.toml)
