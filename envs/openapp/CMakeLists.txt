add_subdirectory(apps)
add_subdirectory(tasks)
