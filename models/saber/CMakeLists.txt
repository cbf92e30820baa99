pqvp_add_model(saber
    data_memory.cpp device.cpp engine.cpp keccak.cpp movers.cpp multiplier.cpp packers.cpp power.cpp
    sampler.cpp shipped_programs.cpp validation.cpp)
target_link_libraries(pqvp_model_saber PUBLIC pqvp_sponge)
