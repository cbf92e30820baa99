add_library(pqvp_bus STATIC bus.cpp phases.cpp protocol_checker.cpp)
target_link_libraries(pqvp_bus PUBLIC pqvp_core)
pqvp_embed(costs.toml)
