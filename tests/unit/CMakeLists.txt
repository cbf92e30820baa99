find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(isa)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
get_property(models GLOBAL PROPERTY PQVP_MODELS)
add_executable(platform_tests ${sources})
target_link_libraries(platform_tests PRIVATE pqvp_platform ${models} GTest::gtest)
target_compile_definitions(platform_tests PRIVATE PQVP_FIRMWARE_DIR="${firmware_dir}")
target_compile_options(platform_tests PRIVATE -O0)
add_dependencies(platform_tests firmware)
gtest_discover_tests(platform_tests)
