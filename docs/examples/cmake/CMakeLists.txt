# One target is offloaded, in a project that builds with any compiler.
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/offloadcc/is
cmake_minimum_required(VERSION 3.21)
project(example C)
find_package(offloadcc REQUIRED)

add_executable(jacobi ../jacobi.c)
offloadcc_enable(jacobi)
offloadcc_add_lint(lint TARGETS jacobi)
