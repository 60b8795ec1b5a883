cmake_minimum_required(VERSION 3.19)
project(time_frames C)
find_package(isokern 0.1 REQUIRED)
find_package(MPI REQUIRED)

isokern_add_kernels(spectrum_kernels CRATE kernels)

add_executable(time_frames main.c)
target_link_libraries(time_frames PRIVATE isokern::static spectrum_kernels MPI::MPI_C)

enable_testing()
foreach(ranks 1 2 3)
  add_test(NAME ranks_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
           $<TARGET_FILE:time_frames> cpu dedx.${ranks})
  set_tests_properties(ranks_${ranks} PROPERTIES FIXTURES_SETUP outputs ENVIRONMENT
    "LSAN_OPTIONS=fast_unwind_on_malloc=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp")
endforeach()
foreach(ranks 2 3)
  add_test(NAME same_bits_${ranks} COMMAND ${CMAKE_COMMAND} -E compare_files dedx.1 dedx.${ranks})
  set_tests_properties(same_bits_${ranks} PROPERTIES FIXTURES_REQUIRED outputs)
endforeach()
