add_executable(isa_tests differential_test.cpp elf_test.cpp execution_test.cpp rig.cpp trap_test.cpp)
target_link_libraries(isa_tests PRIVATE pqvp_isa GTest::gtest_main)
# Test code gains nothing from the optimiser, and builds in half the time without it.
target_compile_options(isa_tests PRIVATE -O0)
gtest_discover_tests(isa_tests)
