# The sponge is also the Saber coprocessor's Keccak unit.
add_library(pqvp_sponge STATIC permutation.cpp sponge.cpp)
target_link_libraries(pqvp_sponge PUBLIC pqvp_core)
pqvp_embed(sponge_costs.toml)

pqvp_add_model(keccak device.cpp engine.cpp validation.cpp)
target_link_libraries(pqvp_model_keccak PUBLIC pqvp_sponge)
