# clprim_embed_tunings(OUTPUT): writes the tables of src/plan/tables into the C++ file OUTPUT.
function(clprim_embed_tunings output)
    file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/plan/tables/*.tuning)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
    list(LENGTH tables count)
    set(entries "")
    foreach(table IN LISTS tables)
        file(READ ${table} text)
        string(APPEND entries "R\"clprim(${text})clprim\",")
    endforeach()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT "#include <array>

#include \"plan/tuning_choice.hpp\"

std::span<const std::string_view> clprim::shipped_tunings() {
    static constexpr std::array<std::string_view, @count@> texts{@entries@};
    return texts;
}
")
endfunction()
