target_link_libraries(sinew_library PUBLIC ${CMAKE_DL_LIBS})
