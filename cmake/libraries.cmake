# Finds the libraries. Nothing is downloaded.

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(SQLite3 REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

add_library(pqvp_systemc INTERFACE)
target_compile_definitions(pqvp_systemc INTERFACE SC_INCLUDE_DYNAMIC_PROCESSES)
find_package(SystemCLanguage 3 CONFIG QUIET)
if(SystemCLanguage_FOUND)
    target_link_libraries(pqvp_systemc INTERFACE SystemC::systemc)
else()
    # Debian's 2.3.4 is built as C++17, and refuses to link unless its headers are told so.
    pkg_check_modules(systemc REQUIRED IMPORTED_TARGET systemc)
    target_link_libraries(pqvp_systemc INTERFACE PkgConfig::systemc)
    target_compile_definitions(pqvp_systemc INTERFACE SC_CPLUSPLUS=201703L)
endif()
