cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(fpmkit 0.1 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE fpmkit::pipeline)
