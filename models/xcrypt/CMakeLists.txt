set(analog crossbar.cpp adc.cpp exact_product.cpp noise.cpp shift_add_crossbars.cpp tile.cpp)
pqvp_add_model(xcrypt ${analog}
    algorithm.cpp bill.cpp configuration.cpp design.cpp device.cpp efficiency.cpp engine.cpp failures.cpp schedule.cpp
    validation.cpp)
# These let the loops vectorise, and keep every result the same bits on every host.
set_source_files_properties(${analog} PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-O3>;-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
