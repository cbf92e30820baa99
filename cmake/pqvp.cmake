# What a part of the platform, or a model, needs from the build.

set(PQVP_GENERATED ${PROJECT_BINARY_DIR}/generated)
include_directories(${PROJECT_SOURCE_DIR} ${PQVP_GENERATED})

# Makes each text file available as a string: "dir/costs.toml" becomes `costs_toml` in "dir/costs.toml.h".
function(pqvp_embed)
    foreach(file IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(READ ${file} text)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} name)
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
        file(CONFIGURE OUTPUT ${PQVP_GENERATED}/${path}.h @ONLY CONTENT
            "#pragma once\n#include <string_view>\nconstexpr std::string_view @name@ = R\"embedded(@text@)embedded\";\n")
    endforeach()
endfunction()

# A model is a folder under models/. It is linked whole, because nothing refers to it: it registers itself.
function(pqvp_add_model name)
    add_library(pqvp_model_${name} OBJECT ${ARGN})
    target_link_libraries(pqvp_model_${name} PUBLIC pqvp_core)
    add_dependencies(pqvp_model_${name} registers)
    pqvp_embed(costs.toml published.toml)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/studies)
        set(studies ${PROJECT_BINARY_DIR}/share/pqvp/studies)
        file(MAKE_DIRECTORY ${studies})
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/studies ${studies}/${name} SYMBOLIC)
    endif()
    target_link_libraries(pqvp-sim PRIVATE pqvp_model_${name})
    set_property(GLOBAL APPEND PROPERTY PQVP_MODELS pqvp_model_${name})
endfunction()
