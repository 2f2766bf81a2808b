# The tuning rate, beside Kernel Tuner.
