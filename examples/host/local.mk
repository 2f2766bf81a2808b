# tests/examples builds these as a user would, against an installed library.
EXTRA_DIST += examples/host/graph.cpp examples/host/julia.cpp
