# Defines isokern::isokern (shared), isokern::static, isokern::program and isokern_add_kernels().

cmake_policy(VERSION 3.19...3.25)
get_filename_component(_isokern_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET isokern::isokern)
  add_library(isokern::isokern SHARED IMPORTED)
  set_target_properties(isokern::isokern PROPERTIES
    IMPORTED_LOCATION "${_isokern_prefix}/lib/libisokern.so.1"
    IMPORTED_SONAME libisokern.so.1
    INTERFACE_INCLUDE_DIRECTORIES "${_isokern_prefix}/include")

  separate_arguments(_isokern_libraries UNIX_COMMAND "@SYSTEM_LIBRARIES@")
  add_library(isokern::static STATIC IMPORTED)
  set_target_properties(isokern::static PROPERTIES
    IMPORTED_LOCATION "${_isokern_prefix}/lib/libisokern.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_isokern_prefix}/include"
    INTERFACE_LINK_LIBRARIES "${_isokern_libraries}")

  add_executable(isokern::program IMPORTED)
  set_target_properties(isokern::program PROPERTIES
    IMPORTED_LOCATION "${_isokern_prefix}/bin/isokern")
endif()

# isokern_add_kernels(<name> CRATE <folder> [FEATURES <feature>...] [PROFILE <profile>])
#
# Builds a crate that calls `isokern_embed::export!` as lib<name>.so, and imports that as <name>.
# The isokern crates that it names by version are those of this package. The profile is `dev` in a
# Debug build and otherwise `release`.
function(isokern_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CRATE;PROFILE" "FEATURES")
  if(NOT arg_CRATE OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: isokern_add_kernels(<name> CRATE <folder> "
                        "[FEATURES <feature>...] [PROFILE <profile>])")
  endif()
  if(NOT arg_PROFILE AND CMAKE_BUILD_TYPE STREQUAL "Debug")
    set(arg_PROFILE dev)
  elseif(NOT arg_PROFILE)
    set(arg_PROFILE release)
  endif()
  string(REGEX REPLACE "^dev$" debug profile_folder "${arg_PROFILE}")
  list(JOIN arg_FEATURES "," features)
  find_program(ISOKERN_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
  set(ISOKERN_CARGO_TARGET_DIR "${CMAKE_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds kernels")
  if(DEFINED ENV{CARGO_TARGET_DIR})
    set(ISOKERN_CARGO_TARGET_DIR "$ENV{CARGO_TARGET_DIR}")
  endif()

  get_filename_component(manifest "${arg_CRATE}/Cargo.toml" REALPATH)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
  execute_process(
    COMMAND "${ISOKERN_CARGO}" metadata --no-deps --format-version 1 --manifest-path "${manifest}"
    OUTPUT_VARIABLE metadata
    COMMAND_ERROR_IS_FATAL ANY)
  _isokern_library_name("${metadata}" "${manifest}" library)

  # Cargo warns of a patch that is not used, so only crates that are named get one.
  get_filename_component(crates "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../share/isokern/crates" ABSOLUTE)
  file(GLOB installed RELATIVE "${crates}" "${crates}/*")
  set(patches "")
  foreach(crate IN LISTS installed)
    if(crate STREQUAL "isokern-core" OR metadata MATCHES "\"name\":\"${crate}\"")
      list(APPEND patches --config "patch.crates-io.${crate}.path='''${crates}/${crate}'''")
    endif()
  endforeach()

  # Cargo knows what is out of date, so it always runs.
  set(file "${CMAKE_CURRENT_BINARY_DIR}/lib${name}.so")
  add_custom_target(${name}_cargo
    COMMAND "${ISOKERN_CARGO}" rustc --lib --crate-type cdylib --manifest-path "${manifest}"
            --profile "${arg_PROFILE}" "--features=${features}" ${patches}
            --target-dir "${ISOKERN_CARGO_TARGET_DIR}"
            -- "-Clink-arg=-Wl,-soname,lib${name}.so,-z,nodelete"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
            "${ISOKERN_CARGO_TARGET_DIR}/${profile_folder}/lib${library}.so" "${file}"
    BYPRODUCTS "${file}"
    USES_TERMINAL VERBATIM)
  add_library(${name} SHARED IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${file}" IMPORTED_SONAME "lib${name}.so")
  add_dependencies(${name} ${name}_cargo)
endfunction()

# Cargo lists a package's library as its first target.
function(_isokern_library_name metadata manifest result)
  string(JSON count LENGTH "${metadata}" packages)
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    string(JSON path GET "${metadata}" packages ${index} manifest_path)
    if(path STREQUAL manifest)
      string(JSON library GET "${metadata}" packages ${index} targets 0 name)
      set(${result} "${library}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "${manifest} has no [package]")
endfunction()
