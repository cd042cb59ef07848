# Builds battle.cpp against the folder that rulec wrote: cmake -B build -DRISK=/path/to/generated/risk
cmake_minimum_required(VERSION 3.13)
project(battle LANGUAGES CXX)

add_subdirectory("${RISK}" risk)
add_executable(battle battle.cpp)
target_link_libraries(battle PRIVATE risk::risk)

find_package(Threads REQUIRED)
target_link_libraries(battle PRIVATE Threads::Threads)
