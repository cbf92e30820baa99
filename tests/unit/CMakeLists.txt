find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(isa)

add_executable(platform_tests
    bus_test.cpp devices_test.cpp ledger_test.cpp main.cpp platform_test.cpp protocol_checker_test.cpp
    saber_test.cpp settings_test.cpp)
target_link_libraries(platform_tests PRIVATE pqvp_platform pqvp_model_saber GTest::gtest)
target_compile_definitions(platform_tests PRIVATE PQVP_FIRMWARE_DIR="${firmware_dir}")
target_compile_options(platform_tests PRIVATE -O0)
add_dependencies(platform_tests firmware)
gtest_discover_tests(platform_tests)
