#pragma once

#include <vector>

// Computes f of each value on the device.
std::vector<double> apply_f(const std::vector<double> &values);
